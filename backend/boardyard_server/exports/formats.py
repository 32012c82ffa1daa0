"""The one table of export formats."""

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import cast
from uuid import UUID

from boardyard.documents.tree import quote
from boardyard.documents.validation import did_you_mean
from boardyard.errors import InputError
from boardyard.wire.exports import ExportOptions
from boardyard_server.backend import Backend

_SPAN = ("start", "stop")
_SAMPLES = ("trace", *_SPAN)
_ROWS = ("conditions", "warmup")


@dataclass(frozen=True)
class Writer:
    function: str
    """`module:name` within this package's parent, imported on first use, since most writers load a large library.

    It is called with the backend, the id, and by keyword those of `options` that were given. It gives bytes, or pieces
    of them. What it raises before its first piece is an error answer. It holds no connection while it yields.
    """
    options: tuple[str, ...] = ()
    """The fields of `ExportOptions` that it takes."""

    def load(self) -> Callable[..., bytes | Iterable[bytes]]:
        return cast("Callable[..., Iterable[bytes]]", pkgutil.resolve_name(f"boardyard_server.{self.function}"))

    def write(self, backend: Backend, subject: UUID, given: dict[str, object]) -> Iterable[bytes]:
        written = self.load()(backend, subject, **given)
        return [written] if isinstance(written, bytes) else written


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    """The first is that of a download's name."""
    media_type: str
    experiment: Writer | None = None
    run: Writer | None = None


FORMATS = (
    Format(
        "csv",
        (".csv",),
        "text/csv",
        experiment=Writer("exports.runs:csv", _ROWS),
        run=Writer("exports.samples:csv", _SAMPLES),
    ),
    Format(
        "parquet",
        (".parquet",),
        "application/vnd.apache.parquet",
        experiment=Writer("exports.runs:parquet", _ROWS),
        run=Writer("exports.samples:parquet", _SAMPLES),
    ),
    Format("crate", (".crate.zip", ".zip"), "application/zip", Writer("crates.writing:crate")),
    Format("junit", (".xml",), "application/xml", Writer("exports.junit:junit")),
    Format("bencher", (".bmf.json",), "application/json", Writer("exports.bencher:version_0")),
    Format("bencher-v1", (".bmf1.json",), "application/json", Writer("exports.bencher:version_1")),
    Format("html", (".html", ".htm"), "text/html", Writer("plots.report:report")),
    Format("svg", (".svg",), "image/svg+xml", Writer("plots.service:svg", ("plot",))),
    Format("pdf", (".pdf",), "application/pdf", Writer("plots.service:pdf", ("plot",))),
    Format("hdr", (".hlog", ".hdr"), "text/plain", run=Writer("exports.hdr:log", _SAMPLES)),
    Format(
        "perfetto",
        (".pftrace", ".perfetto-trace"),
        "application/octet-stream",
        run=Writer("exports.perfetto:perfetto", (*_SAMPLES, "points")),
    ),
)


def format_for(options: ExportOptions) -> Format:
    names = [one.name for one in FORMATS]
    if options.format is not None:
        if (name := options.format.lower()) in names:
            return FORMATS[names.index(name)]
        advice = did_you_mean(name, names) or f"; there are {', '.join(names)}"
        raise InputError(f"there is no export format {quote(options.format)}{advice}")
    if options.file is None or "." not in options.file:
        return FORMATS[0]
    for one in FORMATS:
        if options.file.lower().endswith(one.suffixes):
            return one
    known = ", ".join(f"{one.name} ({one.suffixes[0]})" for one in FORMATS)
    raise InputError(f"the suffix of {quote(options.file)} names no format; give one with --format: {known}")
