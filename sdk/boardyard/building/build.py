"""Building a built-in workload. Its script is Boardyard's own, so unlike a user's it runs unconfined."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from boardyard import conda
from boardyard.architectures import Architecture
from boardyard.building.downloads import fetched
from boardyard.building.environment import build_environment
from boardyard.building.manifest import Manifest, inputs, load_manifest
from boardyard.building.python import python
from boardyard.building.rust import rust
from boardyard.building.sources import copy_file, copy_sources
from boardyard.building.toolchains import BuildError, zig_cache
from boardyard.errors import InputError

__all__ = ["BuildError", "build"]

type Log = Callable[[bytes], None]

_WATCHED = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -KILL 0) >&- 2>&- & exec /bin/sh -ec "$0" 3<&-'
"""Runs the script `$0`, and ends its whole group once standard input closes, as it does at this process's death."""
_FOR_CARGO = ("HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR")


def build(folder: Path, architecture: Architecture, out: Path, log: Log) -> None:
    """Fill `out` with the files that the board gets. Blocks, works on a copy, and raises `BuildError`."""
    name = folder.resolve().name
    try:
        manifest = load_manifest(folder)
        if architecture not in manifest.targets:
            raise BuildError(f"{name} does not build for {architecture}, only for {', '.join(manifest.targets)}")
        log(f"Building {name} for {architecture}. A toolchain's first use takes about a minute.\n".encode())
        variables = _variables(manifest, folder, architecture)
        with tempfile.TemporaryDirectory(prefix="boardyard-build-") as stage:
            copy, scratch = Path(stage, "device-sw"), Path(stage, "tmp")
            scratch.mkdir()
            for place, sources in inputs(folder).items():
                copy_sources(sources, copy / place)
            for download in manifest.downloads:
                log(f"Fetching {download.url}\n".encode())
                copy_file(fetched(download), copy / name / download.to)
            variables |= {"HOME": str(scratch), "TMPDIR": str(scratch), **zig_cache(scratch / "zig")}
            if failure := _run(manifest, copy / name, variables, log):
                raise BuildError(f"the build of {name} for {architecture} {failure}")
            _collect(manifest, copy / name, out)
    except (InputError, conda.InstallError) as error:
        raise BuildError(str(error)) from error


def _variables(manifest: Manifest, folder: Path, architecture: Architecture) -> dict[str, str]:
    """Nothing else of this process's environment, which may hold the lab's secrets and a developer's CFLAGS."""
    variables = build_environment(architecture).variables
    if "rust" in manifest.toolchains:
        toolchain = rust(architecture)
        own, _, rest = variables["PATH"].partition(":")
        variables |= toolchain.environment() | {name: os.environ[name] for name in _FOR_CARGO if name in os.environ}
        variables["PATH"] = f"{own}:{toolchain.programs}:{rest}"
        variables["CARGO_HOME"] = os.environ.get("CARGO_HOME") or str(conda.cache() / "cargo")
    if "python" in manifest.toolchains:
        requirements = folder / manifest.requirements if manifest.requirements else None
        if requirements and not requirements.is_file():
            raise BuildError(
                f"{folder.name} has no {manifest.requirements!r}, which its manifest names as requirements"
            )
        variables["PATH"] = f"{python(requirements)}:{variables['PATH']}"
    return variables


def _run(manifest: Manifest, folder: Path, variables: dict[str, str], log: Log) -> str | None:
    """How the script failed, if it did. Nothing that it started outlives it."""
    late = threading.Event()
    with subprocess.Popen(
        ["/bin/sh", "-c", _WATCHED, manifest.build],
        cwd=folder,
        env=variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        process_group=0,
    ) as script:

        def end() -> None:
            with suppress(ProcessLookupError):
                os.killpg(script.pid, signal.SIGKILL)

        def watch() -> None:
            try:
                script.wait(manifest.timeout)
            except subprocess.TimeoutExpired:
                late.set()
            end()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            while script.stdout and (data := script.stdout.read(1 << 16)):
                log(data)
        except BaseException:
            end()
            raise
        finally:
            watcher.join()
    if late.is_set():
        return f"passed its timeout of {manifest.timeout:,.10g} s"
    return f"exited with status {script.returncode}" if script.returncode else None


def _collect(manifest: Manifest, folder: Path, out: Path) -> None:
    files: list[Path] = []
    for name in manifest.outputs:
        found = [path for path in (folder / name, *(folder / name).rglob("*")) if path.is_file()]
        if not found:
            raise BuildError(f"the build of {folder.name} made no {name!r}, which its manifest lists as an output")
        files += found
    for path in files:
        copy_file(path, out / path.relative_to(folder))
