"""`workload.yaml`, which makes a folder of device-sw/ a built-in workload."""

import hashlib
import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from boardyard.architectures import Architecture
from boardyard.building import rust, toolchains
from boardyard.building.probe import probe_sources
from boardyard.building.sources import hash_sources
from boardyard.builtin import resource
from boardyard.documents.validation import validate
from boardyard.errors import InputError, Problem
from boardyard.experiment.fields import FileName, Label, Script, Seconds, Section, refuse
from boardyard.wire.base import RelativePath, Sha256
lazy from boardyard.documents.yaml_reader import read_yaml

MANIFEST = "workload.yaml"
_ADVICE = {"needs": 'this release grants a workload nothing beyond its sandbox; remove "needs"'}


class Download(Section):
    url: Annotated[str, StringConstraints(pattern=r"^https?://\S+$")]
    sha256: Sha256
    to: RelativePath
    """Its path among the sources."""


class Manifest(Section):
    version: Annotated[int, Field(ge=1, le=1)] = 1
    targets: list[Architecture] = Field(min_length=1)
    toolchains: list[Literal["c", "rust", "python"]] = Field(default=["c"])
    """C is always there, because the probe is written in it."""
    requirements: RelativePath | None = None
    """Python's packages, with their hashes."""
    downloads: list[Download] = Field(default=[])
    build: Script
    timeout: Seconds = 1800.0
    outputs: list[RelativePath] = Field(min_length=1)
    """Files and folders that the board gets, under these paths."""
    run: Script | None = None
    """For experiments that have none of their own, on Linux boards."""
    firmware: FileName | None = None
    """Likewise, on Cortex-M boards."""
    firmware_tags: list[Label] = Field(default=[])
    """A board must have these to get that image, which is linked for one memory map and its devices."""

    @model_validator(mode="after")
    def _every_key_has_an_effect(self) -> Self:
        if self.requirements and "python" not in self.toolchains:
            refuse([(["requirements"], 'they are for Python; add "python" to the toolchains, or remove them')])
        if self.firmware and Architecture.CORTEX_M not in self.targets:
            refuse([(["firmware"], 'only Cortex-M boards take it; add "cortex-m" to the targets, or remove it')])
        if self.firmware_tags and not self.firmware:
            refuse([(["firmware_tags"], 'they say which boards get "firmware"; add that, or remove them')])
        if self.run and set(self.targets) == {Architecture.CORTEX_M}:
            refuse([(["run"], "only Linux boards take it; add one of their targets, or remove it")])
        return self


def workloads() -> dict[str, Path]:
    """The folders of the built-in workloads, by the name that `use` takes."""
    return {file.parent.name: file.parent for file in sorted(resource("device-sw").glob(f"*/{MANIFEST}"))}


def load_manifest(folder: Path) -> Manifest:
    file = folder / MANIFEST
    try:
        text = file.read_bytes()
    except OSError as error:
        raise InputError([Problem(f"cannot read it: {error.strerror}", str(file))]) from error
    return validate(read_yaml(text, str(file), keys=Manifest.model_fields), Manifest, _ADVICE)


def inputs(folder: Path) -> dict[str, Path]:
    """What a build sees, by its name in a copy of device-sw/. Cargo wants the whole workspace."""
    found: dict[str, Path] = {}
    if "rust" in load_manifest(folder).toolchains:
        root = resource("device-sw")
        members = tomllib.loads((root / "Cargo.toml").read_text())["workspace"]["members"]
        names = ["Cargo.toml", "Cargo.lock", *(member.partition("/")[0] for member in members)]
        found = {name: root / name for name in names}
    return found | {"probe": probe_sources(), folder.resolve().name: folder}


def content_hash(folder: Path) -> str:
    """Changes with the workload's sources, the probe's, and the compilers' releases. It installs nothing."""
    sources = sorted((name, hash_sources(path)) for name, path in inputs(folder).items())
    return hashlib.sha256(repr((sources, toolchains.recipe(), rust.VERSION)).encode()).hexdigest()
