"""A crate's metadata, by RO-Crate 1.3. It is for people and other tools; a lab reads none of it."""

import json
from collections.abc import Mapping
from typing import Any

from boardyard.wire.base import State
from boardyard.wire.results import Progress
from boardyard_server.crates import layout
from boardyard_server.crates.zipping import Member

_SPECIFICATION = "https://w3id.org/ro/crate/1.3"
_JSON = "application/json"
_FILES = {
    layout.HEAD: (_JSON, "The version of this crate's format."),
    layout.DEFINITION: (_JSON, "The experiment, with its defaults, its seed and the SHA-256 of each of its files."),
    layout.RESULTS: (_JSON, "The results: each run's metrics and conditions, and the checks. Values are in SI units."),
    layout.TRACES: ("application/octet-stream", "The samples of all traces, and the marks of all regions."),
    layout.CHECKSUMS: ("text/plain", "The SHA-256 of each file, for `sha256sum --check`."),
}
_FOLDERS = {
    layout.RECORDS: "Runs, attempts, builds, and the paths of files: one table a file, one JSON object a line.",
    layout.LOGS: "The log of each attempt and build, by its id.",
    layout.FILES: "The workload's files, its inputs and builds, and the runs' artifacts, by their SHA-256.",
}


def describe(head: layout.Head, experiment: Progress, members: Mapping[str, Member]) -> bytes:
    parts: list[dict[str, Any]] = [
        _entity(name, "File", name, description=about, encodingFormat=kind)
        | {"contentSize": str(members[name].size), "sha256": members[name].sha256}
        for name, (kind, about) in _FILES.items()
        if name in members
    ]
    parts += [
        _entity(folder, "Dataset", folder.rstrip("/"), description=about)
        for folder, about in _FOLDERS.items()
        if any(name.startswith(folder) for name in members)
    ]
    ended, runs = (experiment.finished_at or experiment.submitted_at).isoformat(timespec="seconds"), experiment.total
    action = _entity(
        urn := f"urn:uuid:{experiment.id}",
        "CreateAction",
        f"The runs of {experiment.name}",
        instrument=_link("#lab"),
        agent=_link("#author"),
        result=[_link(layout.RESULTS), _link(layout.TRACES)],
        startTime=experiment.submitted_at.isoformat(timespec="seconds"),
        endTime=ended,
        actionStatus=f"http://schema.org/{'Completed' if experiment.state is State.PASSED else 'Failed'}ActionStatus",
    ) | ({"object": _link(layout.DEFINITION)} if layout.DEFINITION in members else {})
    root = _entity(
        "./",
        "Dataset",
        experiment.name,
        description=f"A Boardyard experiment that ended as {experiment.state}, with {runs:,} run{'s' * (runs != 1)}.",
        identifier=str(experiment.id),
        datePublished=ended,
        author=_link("#author"),
        license=_link("#licence"),
        hasPart=[_link(part["@id"]) for part in parts],
        mentions=_link(urn),
    )
    graph = [
        {"@id": layout.METADATA, "@type": "CreativeWork", "conformsTo": _link(_SPECIFICATION), "about": _link("./")},
        root,
        *parts,
        action,
        _entity("#author", "Person", head.author),
        _entity("#lab", "IndividualProduct", "A Boardyard lab", description=f"Exported by Boardyard {head.release}."),
        _entity("#licence", "CreativeWork", "No licence stated", description="Ask the author before you reuse it."),
    ]
    return json.dumps({"@context": f"{_SPECIFICATION}/context", "@graph": graph}, indent=2).encode()


def _entity(identifier: str, kind: str, name: str, /, **more: object) -> dict[str, Any]:
    return {"@id": identifier, "@type": kind, "name": name, **more}


def _link(identifier: str) -> dict[str, str]:
    return {"@id": identifier}
