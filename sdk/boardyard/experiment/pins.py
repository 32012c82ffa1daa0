"""Pins: parameters that `--set` fixes at one value."""

import itertools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath

from boardyard.documents.tree import Document, put, quote
from boardyard.documents.validation import did_you_mean
from boardyard.errors import InputError, Problem
from boardyard.experiment.fields import param_name, param_value
from boardyard.experiment.files import Found, find
from boardyard.experiment.model import Experiment
from boardyard.experiment.narrowing import sound_grid
from boardyard.experiment.pinned_checks import narrow_checks, points_for_checks
from boardyard.experiment.plots import narrow_plots
from boardyard.experiment.roles import MOST_ROLES
from boardyard.wire.base import ParamValue
lazy from boardyard.building import manifest, sources

Pins = Mapping[str, ParamValue | PurePath]
_LONGEST_SOURCE = 1_000_000


def apply_pins(document: Document, pins: Pins) -> list[Found]:
    """Put the pins among the document's parameters, and return the files that they send along."""
    if not pins or not isinstance(document.data, dict):
        return []
    if "params" not in document.data:
        put(document.data, "params", {})
    if not isinstance(params := document.data["params"], dict):
        return []
    rules = [key for key in ("include", "exclude") if document.data.get(key)]
    keys = sound_grid(document.data) if rules else None
    if rules and not keys:
        return []
    known, sent = keys.grid().names if keys else list(params), []
    before = points_for_checks(document.data)
    for key, written in pins.items():
        try:
            if param_name(key) not in known and not _mentioned(key, document):
                raise InputError(_unknown(key, known))
            value, files = _value_and_files(key, written)
            if keys:
                keys.pin(key, param_value(value))
                document.data.update({name: getattr(keys, name) for name in rules})
            if not keys or keys.params:
                put(params, key, [param_value(value)])
            sent += files
        except ValueError as error:
            document.problems.append(Problem(f"--set {quote(key)[1:-1]}: {error}"))
    narrow_checks(document.data, before, pins)
    narrow_plots(document.data, before, points_for_checks(document.data), pins)
    return sent


def apply_labels(document: Document, labels: Mapping[str, str | int]) -> None:
    """Each stands in place of the document's label of that name."""
    if labels and isinstance(document.data, dict):
        if "labels" not in document.data:
            put(document.data, "labels", {})
        if isinstance(own := document.data["labels"], dict):
            for name, value in labels.items():
                put(own, name, value)


def roles_written(document: Document) -> list[str]:
    """Before the model has been made. "" is the one role of a plain experiment."""
    roles = document.get("roles")
    return [*map(str, roles)][:MOST_ROLES] if isinstance(roles, dict) and roles else [""]


def _value_and_files(key: str, value: ParamValue | PurePath) -> tuple[ParamValue, list[Found]]:
    if isinstance(value, PurePath):
        name = str(value)
    elif not isinstance(value, str) or not value.startswith("@"):
        return value, []
    elif value.startswith("@@"):
        return value[1:], []
    elif not (name := value[1:]):
        raise InputError("name a file or a folder after the @, or write @@ for the sign itself")
    # A folder for each key: two pins may name files that are called the same.
    last = Path(name).name
    place = f"inputs/{key}" if last in ("", "..") else f"inputs/{key}/{last}"
    return place, find(name, Path(), place)


def _mentioned(key: str, document: Document) -> bool:
    """As `$key`, `${key...}`, `$((key))`, or in quotes, as in a script's `getenv("key")`."""
    use = re.compile(rf"""(\$\{{?#?|\$\(\([^)\n]{{0,200}}\b|["']|printenv ){key}\b""")
    workloads = [("roles", role, "workload") if role else ("workload",) for role in roles_written(document)]
    scripts = (document.get(*keys, step) for keys in workloads for step in ("setup", "run", "firmware", "teardown"))
    texts = itertools.chain(scripts, *(_sources(document.get(*keys, "use")) for keys in workloads))
    return any(isinstance(text, str) and use.search(text) for text in texts)


def _sources(name: object) -> Iterator[str]:
    """Of a built-in workload, whose programs read their parameters themselves."""
    if isinstance(name, str) and (folder := manifest.workloads().get(name)):
        for path in sources.source_files(folder):
            with (folder / path).open(errors="replace", encoding="utf-8") as file:
                yield file.read(_LONGEST_SOURCE)


def _unknown(key: str, known: list[str]) -> str:
    if key in Experiment.model_fields:
        return f"only parameters can be set; change {quote(key)} in the experiment's file"
    listed = f"; its parameters are {', '.join(quote(name) for name in known[:20])}" if known else ""
    advice = did_you_mean(key, known) or listed
    return f"the experiment has no such parameter, and its commands never use it{advice}"
