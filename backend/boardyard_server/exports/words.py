"""Figures as text, for formats that have no fields for a unit or a source."""

from collections.abc import Mapping
from typing import Any

from boardyard.experiment.values import as_text
from boardyard.wire.base import ParamValue


def metric_words(metric: Mapping[str, Any]) -> str:
    """Such as `1.93 J (measured, supply, clipped)`."""
    remarks = [metric["source"], metric.get("scope"), *(flag for flag in ("clipped", "unresolved") if metric.get(flag))]
    if metric.get("coverage", 1) < 1:
        remarks.append(f"coverage {metric['coverage']}")
    figure = "null" if metric["value"] is None else f"{metric['value']} {metric['unit']}".rstrip()
    return labelled(figure, *remarks)


def labelled(name: str, *remarks: str | None) -> str:
    """Such as `power (W, modelled)`."""
    given = ", ".join(filter(None, remarks))
    return f"{name} ({given})" if given else name


def point_words(point: Mapping[str, ParamValue]) -> str:
    """Such as `level=1 mode=fast`. Text is quoted where two points could otherwise read the same."""
    return " ".join(f"{name}={_unmistakable(value)}" for name, value in point.items())


def _unmistakable(value: ParamValue) -> str:
    text = as_text(value)
    return text if text and text.isprintable() and not {*" ='\""} & {*text} else repr(text)
