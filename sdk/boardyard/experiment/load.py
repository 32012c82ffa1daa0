"""Reading an experiment from YAML, JSON or Python's own types, within a lab's limits."""

import itertools
import math
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel

from boardyard.documents.json_reader import read_json
from boardyard.documents.tree import Document, Location
from boardyard.documents.validation import validate
from boardyard.errors import InputError
from boardyard.experiment.fields import MOST_FILES
from boardyard.experiment.grid import as_text
from boardyard.experiment.model import Experiment
from boardyard.experiment.repeats import USUAL_MAX
from boardyard.limits import Limits
from boardyard.wire.base import File
lazy from boardyard.documents.yaml_reader import read_yaml

DEFAULT_LIMITS = Limits()
_BYTES_FOR_A_FILE = 320  # its hash, its size, the keys and a path of 180 bytes
_GRID_GROWTH = 100  # each run stores its own values, which may multiply an experiment's size by this much


def from_yaml(text: str | bytes, filename: str, limits: Limits = DEFAULT_LIMITS) -> Experiment:
    return from_document(yaml_document(text, filename, limits), limits)


def from_json(body: bytes, limits: Limits = DEFAULT_LIMITS) -> Experiment:
    # A value costs far more memory than its text, so values are counted, by their commas, before any is made.
    if len(body) > max_json_bytes(limits) or body.count(b",") > limits.experiment_bytes + 5 * MOST_FILES:
        raise _too_large(limits)
    document = read_json(body, max_nesting=limits.experiment_nesting)
    document.data = _Copier(limits).copy(document.data)
    return from_document(document, limits)


def from_mapping(data: Mapping[str, Any] | Experiment, limits: Limits = DEFAULT_LIMITS) -> Experiment:
    return from_document(mapping_document(data, limits), limits)


def max_json_bytes(limits: Limits) -> int:
    """The longest body that an experiment needs: the user's text, escaped, and the list of files."""
    return 6 * limits.experiment_bytes + MOST_FILES * _BYTES_FOR_A_FILE


def yaml_document(text: str | bytes, filename: str, limits: Limits) -> Document:
    return read_yaml(
        text,
        filename,
        max_bytes=limits.experiment_bytes,
        max_nesting=limits.experiment_nesting,
        nulls=[""],
        keys=Experiment.model_fields,
        max_items=max(limits.runs, MOST_FILES),
    )


def mapping_document(data: Mapping[str, Any] | Experiment, limits: Limits) -> Document:
    return Document(_Copier(limits).copy(data))


def from_document(document: Document, limits: Limits) -> Experiment:
    if not (document.get("exclude") or document.get("include")):
        _count_runs(document, _points_written(document), limits)
    experiment = validate(document, Experiment)
    _count_runs(document, experiment.grid.count, limits)
    if not document.problems and _params_exceed(experiment, most := _GRID_GROWTH * limits.experiment_bytes):
        message = f"the parameters of all runs come to more than the limit of {most:,} bytes"
        key = "params" if experiment.params else "include"
        document.complain([key], f"{message}; put long values in files of the workload")
    if document.problems:
        raise InputError(document.problems)
    return experiment


def _points_written(document: Document) -> int:
    """From the document and not the model, so that too many are reported together with any other mistake."""
    params = document.get("params")
    axes = [document.get("board"), *(params.values() if isinstance(params, dict) else ())]
    return math.prod([len(axis) for axis in axes if isinstance(axis, list) and len(axis) > 1][:100])


def _count_runs(document: Document, points: int, limits: Limits) -> None:
    written = document.get("repeat")
    most = written.get("max", USUAL_MAX) if isinstance(written, dict) else written
    repeat, warmup = _whole(most, 1), _whole(document.get("warmup"), 0)
    if (runs := points * (passes := repeat + warmup)) > limits.runs:
        each = f"{passes:,}, with the warm-up" if warmup else f"{passes:,}"
        count = f"{runs:,} runs ({points:,} points × {each})" if runs < 10**15 else "over 10^15 runs"
        key: Location = ["params" if points > limits.runs else "warmup" if points * repeat <= limits.runs else "repeat"]
        document.complain(key, f"{count} is more than the limit of {limits.runs:,}; use fewer values or repeats")


def _whole(written: Any, least: int) -> int:
    try:
        return max(int(float(written)), least)
    except TypeError, ValueError, OverflowError:
        return least


def _params_exceed(experiment: Experiment, most: int) -> bool:
    """Points are looked at only if they would take too much with the longest value of every parameter."""
    room, longest = most / (experiment.warmup + experiment.most_repeats), dict[str, int]()
    for axes in (experiment.params, *experiment.include):
        for name, values in axes.items():
            longest[name] = max(longest.get(name, 0), len(name) + max(len(as_text(value)) for value in values))
    if experiment.grid.count * sum(longest.values()) <= room:
        return False
    sizes = (sum(len(name) + len(as_text(value)) for name, value in point.params.items()) for point in experiment.grid)
    return any(total > room for total in itertools.accumulate(sizes))


def _too_large(limits: Limits) -> InputError:
    return InputError(f"the experiment is past the limit of {limits.experiment_bytes:,} bytes and {MOST_FILES:,} files")


class _Copier:
    """Copies data into plain dicts and lists within the limits, which also stop a cycle."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.room = limits.experiment_bytes

    def copy(self, value: Any, path: tuple[Any, ...] = ()) -> Any:
        if path[2 * (path[:1] == ("roles",)) :] == ("workload", "files", None) and _is_stored_file(value):
            return value
        self._spend(len(value) + 1 if isinstance(value, str) else 1)
        if isinstance(value, str | int | float | None):
            return value
        if isinstance(value, PurePath):
            return self.copy(str(value), path)
        if len(path) >= self.limits.experiment_nesting:
            raise InputError(f"nested deeper than the limit of {self.limits.experiment_nesting} levels")
        if isinstance(value, Mapping | BaseModel):
            pairs = value.items() if isinstance(value, Mapping) else _keys_and_values(value)
            return {self.copy(str(key)): self.copy(item, (*path, key)) for key, item in pairs}
        if isinstance(value, list | tuple | range) or getattr(value, "shape", None):  # NumPy's arrays too
            return [self.copy(item, (*path, None)) for item in value]
        return value

    def _spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise _too_large(self.limits)


def _keys_and_values(model: BaseModel) -> list[tuple[str, Any]]:
    return [(field.alias or name, getattr(model, name)) for name, field in type(model).model_fields.items()]


def _is_stored_file(value: object) -> bool:
    """These are the lab's doing and not the user's text, and have a limit of their own."""
    if isinstance(value, dict):
        return "sha256" in value and not any(isinstance(item, dict | list) for item in value.values())
    return isinstance(value, File)
