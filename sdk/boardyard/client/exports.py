"""Downloading an export."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any
lazy from email.message import Message

from boardyard.client.transport import Transport
lazy from boardyard.durable import replacing


@dataclass(frozen=True)
class Download:
    format: str
    name: str
    """The lab's proposal for the file."""
    is_text: bool
    pieces: Iterator[bytes]

    def save(self, path: Path) -> Path:
        """Into a folder, it goes under its own name. The file appears only once it is whole."""
        path = path / self.name if path.is_dir() else path
        with replacing(path) as file:
            file.writelines(self.pieces)
        return path


class Exportable:
    """An experiment or a run. `options` are the fields of `boardyard.wire.exports.ExportOptions`."""

    _transport: Transport
    _path: str

    def export(self, path: str | PathLike[str], format: str | None = None, **options: Any) -> Path:
        """Write it to a file, whose suffix can name the format, or into a folder. Returns the file."""
        with self.download(Path(path), format, **options) as download:
            return download.save(Path(path))

    @contextmanager
    def download(self, path: Path | None = None, format: str | None = None, **options: Any) -> Iterator[Download]:
        """As `export`, a piece at a time. Nothing is written: `path` only names the format."""
        file = None if path is None or path.is_dir() else path.name.encode(errors="replace").decode()
        params = {"file": file, "format": format, **options}
        with self._transport.stream("GET", f"{self._path}/export", params=params) as answer:
            headers = Message()
            headers["Content-Disposition"] = answer.headers["Content-Disposition"]
            name, kind = Path(headers.get_filename("")).name, answer.headers["Content-Type"]
            is_text = kind.startswith("text/") or kind.endswith(("xml", "json"))
            yield Download(answer.headers["X-Format"], name, is_text, answer.iter_bytes())
