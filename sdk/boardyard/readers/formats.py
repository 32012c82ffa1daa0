"""Choosing a reader by a file's content."""

from pathlib import Path

from boardyard.readers import jls, ppk2, tegrastats
from boardyard.readers.latency import cyclictest, fio, hdr_log, percentiles, ping
from boardyard.readers.measurement import Format, Measurement
from boardyard.readers.options import Options, flag
from boardyard.readers.source import SourceFile
from boardyard.readers.tables import delimited, parquet

# The first that recognises a file reads it, so the most general comes last.
FORMATS: tuple[Format, ...] = (
    ppk2,
    parquet,
    jls,
    tegrastats,
    hdr_log,
    percentiles,
    cyclictest,
    ping,
    fio,
    delimited,
)
_NO_OPTIONS = Options()


def read(file: Path | SourceFile, options: Options = _NO_OPTIONS) -> Measurement:
    source = file if isinstance(file, SourceFile) else SourceFile(file)
    chosen = _choose(source, options.format)
    given = options.model_dump(exclude_defaults=True).keys() - {"format"}
    if idle := sorted(given.difference(chosen.OPTIONS)):
        takes = ", ".join(map(flag, sorted(chosen.OPTIONS))) or "no options"
        raise source.refusal(None, f"{flag(idle[0])} means nothing for a {chosen.NAME} file, which takes {takes}")
    measurement = chosen.read(source, options)
    measurement.format = measurement.format or chosen.NAME
    return measurement


def _choose(source: SourceFile, name: str | None) -> Format:
    if not source.head:
        raise source.refusal(None, "the file is empty")
    for candidate in FORMATS:
        if candidate.recognises(source.head) if name is None else name.lower() == candidate.NAME:
            return candidate
    names = ", ".join(sorted(candidate.NAME for candidate in FORMATS))
    if name is not None:
        raise source.refusal(None, f'there is no format "{name}"; --format takes {names}')
    raise source.refusal(None, f"the file is neither text in UTF-8 nor in a known binary format; formats are {names}")
