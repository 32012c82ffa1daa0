"""An experiment together with its files, ready for a lab."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from boardyard import builtin
from boardyard.documents.tree import Document, Location, quote
from boardyard.documents.validation import MOST_PROBLEMS, did_you_mean
from boardyard.errors import InputError, Problem
from boardyard.experiment.attaching import Named, lacking_images, named_by, with_files
from boardyard.experiment.fields import MOST_FILES
from boardyard.experiment.files import Found, find, too_many_files
from boardyard.experiment.load import DEFAULT_LIMITS, from_document, mapping_document, yaml_document
from boardyard.experiment.model import Experiment, key_of
from boardyard.experiment.pinned_checks import set_baseline
from boardyard.experiment.pins import Pins, apply_labels, apply_pins, roles_written
from boardyard.experiment.workload import ByArchitecture
from boardyard.limits import Limits


@dataclass(frozen=True)
class Bundle:
    experiment: Experiment
    """Every one of its files is a `File`."""
    contents: dict[str, Path]
    """Where to read each file, by its hash. One that was given as a `File` is for the lab to have already."""
    document: Document


def bundle(
    source: str | Path | Mapping[str, Any] | Experiment,
    pins: Pins | None = None,
    limits: Limits = DEFAULT_LIMITS,
    baseline: str | None = None,
    labels: Mapping[str, str | int] | None = None,
) -> Bundle:
    """Read an experiment's file, or a built-in one by name, and hash its workload's files.

    The files of a mapping or an `Experiment`, and those of pins, are relative to the current folder.
    """
    experiment, found, document = check(source, pins, limits, baseline, labels)
    files = {role: workload.stored for role, workload in experiment.workloads.items()}
    contents: dict[str, Path] = {}
    read = cache(Found.read)  # roles often share their files
    for role, origins in found.items():
        for origin in origins:
            files[role].append(file := read(origin))
            contents[file.sha256] = origin.source.absolute()
    return Bundle(with_files(experiment, files), contents, document)


def check(
    source: str | Path | Mapping[str, Any] | Experiment,
    pins: Pins | None = None,
    limits: Limits = DEFAULT_LIMITS,
    baseline: str | None = None,
    labels: Mapping[str, str | int] | None = None,
) -> tuple[Experiment, dict[str, list[Found]], Document]:
    """The quick part of `bundle`: it finds each role's files, and reads none of them."""
    if isinstance(source, str | Path):
        path = _locate(source)
        document, folder = _read(path, limits), path.parent
    else:
        document, folder = mapping_document(source, limits), Path()
    if baseline is not None:
        set_baseline(document, baseline)
    apply_labels(document, labels or {})
    pinned = apply_pins(document, pins or {})
    finders = {role: _Finder(document, role, folder, pinned, limits) for role in roles_written(document)}
    for finder in finders.values():
        finder.add_listed()
    experiment = from_document(document, limits)
    for role in experiment.workloads:
        finders[role].add_images(experiment)
    if document.problems:
        raise InputError(document.problems)
    return experiment, {role: list(finders[role].found.values()) for role in experiment.workloads}, document


def _locate(source: str | Path) -> Path:
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's own raises for an unknown user)
    if path.exists() and not path.is_dir():
        return path
    if (path / "experiment.yaml").is_file():
        return path / "experiment.yaml"
    built_in = builtin.experiments()
    if str(source) in built_in:
        return built_in[str(source)]
    if os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{quote(source, 200)} is a folder without an experiment.yaml; name a file")
    nearby = [str(file) for file in path.parent.glob("*.y*ml")] if len(str(path)) < 255 else []
    same_name = [name for name in built_in if name.endswith(f"/{source}")]
    advice = f"; did you mean {quote(same_name[0])}?" if same_name else did_you_mean(str(source), [*nearby, *built_in])
    listed = f"; the built-in ones are {', '.join(built_in)}" if built_in else ""
    raise InputError(f"there is no file or built-in experiment {quote(source, 200)}{advice or listed}")


def _read(path: Path, limits: Limits) -> Document:
    try:
        with path.open("rb") as file:
            return yaml_document(file.read(limits.experiment_bytes + 1), str(path), limits)
    except OSError as error:
        raise InputError([Problem(f"cannot read it: {error.strerror}", str(path))]) from None


class _Finder:
    """Of one role's files. Its mistakes become the document's problems."""

    def __init__(self, document: Document, role: str, folder: Path, pinned: list[Found], limits: Limits) -> None:
        self._document, self._folder, self._limits = document, folder, limits
        self._role, self._key = role, key_of(role, "workload")
        self.found = {(file.place, file.architecture): file for file in pinned}
        self._seen: set[Named] = set()

    def add_listed(self) -> None:
        """From the document and not the model, so that a missing file is reported with any other mistake."""
        entries = self._document.get(*map(str, self._key), "files")
        for index, entry in enumerate(entries if isinstance(entries, list) else ()):
            with suppress(ValidationError):  # which the model reports
                parsed = ByArchitecture.model_validate(entry) if isinstance(entry, dict) else entry
                for named in named_by(parsed):
                    self._add(named, [*self._key, "files", index, named.architecture or ""])
        self._weigh("files")

    def add_images(self, experiment: Experiment) -> None:
        workload = experiment.workloads[self._role]
        places = [*(file.path for file in workload.stored), *(place for place, _ in self.found)]
        if images := lacking_images(experiment, workload, places):
            for named in images:
                self._add(named, [*self._key, "firmware"])
            self._weigh("firmware")

    def _add(self, named: Named, location: Location) -> None:
        name, place, architecture = named
        hopeless = len(self._document.problems) > MOST_PROBLEMS or len(self.found) > MOST_FILES
        if hopeless or not name.strip() or "\0" in name or named in self._seen:
            return
        self._seen.add(named)
        try:
            for file in find(name, self._folder, place):
                first = self.found.setdefault((file.place, architecture), replace(file, architecture=architecture))
                if not os.path.samestat(first.status, file.status):
                    both = f"{quote(first.source, 200)} and {quote(file.source, 200)}"
                    raise InputError(f"{both} would both be {quote(file.place)} on the board; rename one")
            if len(self.found) > MOST_FILES:
                raise too_many_files()
        except InputError as error:
            self._document.complain(location, str(error))

    def _weigh(self, key: str) -> None:
        if (size := sum(file.status.st_size for file in self.found.values())) > (most := self._limits.workload_bytes):
            message = f"the files come to {size:,} bytes, more than the limit of {most:,}"
            self._document.complain([*self._key, key], message)
