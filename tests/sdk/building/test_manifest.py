import shutil

import pytest

from boardyard import builtin
from boardyard.architectures import Architecture
from boardyard.building import manifest
from boardyard.building.manifest import content_hash, load_manifest, workloads
from boardyard.building.sources import copy_sources
from boardyard.errors import InputError
from boardyard.experiment.load import from_yaml

SMALLEST = "targets: [armv7]\nbuild: make\noutputs: [build]\n"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "sample").mkdir()
    (folder / "workload.yaml").write_text(SMALLEST)
    (folder / "main.c").write_text("int main;")
    return folder


def test_every_built_in_workload_has_a_readme_and_experiments_that_use_it():
    assert load_manifest(workloads()["calibration"]).targets == list(Architecture)
    for name, folder in workloads().items():
        assert load_manifest(folder).outputs
        assert (folder / "README.md").exists()
        files = [file for known, file in builtin.experiments().items() if known.startswith(f"{name}/")]
        assert {from_yaml(file.read_bytes(), file.name).workload.use for file in files} == {name}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("needs: [fuse]", 'remove "needs"'),
        ("output: [a]", 'did you mean "outputs"'),
        ("toolchains: [go]", "must be 'c', 'rust' or 'python'"),
        ("requirements: a.lock", 'add "python"'),
        ("version: 2", "at most 1"),
        ("firmware: a.elf", "only Cortex-M boards"),
        ("downloads: [{url: 'https://example.org/a', to: a}]", '"sha256" is missing'),
        (f"downloads: [{{url: 'file:///a', to: a, sha256: '{'0' * 64}'}}]", "url"),
        (f"downloads: [{{url: 'https://example.org/a', to: ../a, sha256: {'0' * 64}}}]", "not a plain relative path"),
    ],
)
def test_a_mistake_is_named_with_its_line(folder, line, message):
    (folder / "workload.yaml").write_text(SMALLEST + line)
    with pytest.raises(InputError, match=rf"workload\.yaml:4: .*{message}"):
        load_manifest(folder)


def test_a_folder_without_a_manifest_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"workload\.yaml: cannot read it"):
        load_manifest(tmp_path)


def test_the_hash_follows_sources_and_nothing_else(folder, tmp_path, monkeypatch):
    copy_sources(manifest.probe_sources(), tmp_path / "probe")
    monkeypatch.setattr(manifest, "probe_sources", lambda: tmp_path / "probe")
    seen = [content_hash(folder)]
    for name in ("README.md", "experiments/a.yaml", "build/main.o", "src/__pycache__/a.pyc", "target/a", ".git/HEAD"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("no source")
    assert content_hash(shutil.copytree(folder, tmp_path / "elsewhere/sample")) == seen[0]

    for change in (
        lambda: (folder / "main.c").write_text("int mane;"),
        lambda: (folder / "main.c").chmod(0o755),
        lambda: (folder / "main.c").rename(folder / "other.c"),
        lambda: (folder / "workload.yaml").write_text(SMALLEST + "toolchains: [rust]"),
        lambda: (tmp_path / "probe/library/probe.c").write_text(""),
        lambda: monkeypatch.setattr(manifest.toolchains.zig, "VERSION", "9.9.9"),
    ):
        change()
        seen.append(content_hash(folder))
    assert len(set(seen)) == len(seen)
