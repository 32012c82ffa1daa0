"""Asking a lab for summaries, comparisons and histories."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from boardyard.client.transport import Transport
from boardyard.wire.base import ParamValue
lazy from boardyard.experiment.values import as_text
lazy from boardyard.wire.summaries import Comparison, History, Summary

type Names = str | Sequence[str]
type Where = Mapping[str, ParamValue | Sequence[ParamValue]]


class Answerable:
    """An experiment."""

    _transport: Transport
    _path: str
    id: str

    def summary(
        self,
        metrics: Names | None = None,
        *,
        by: Names | None = None,
        where: Where | None = None,
        battery: str | None = None,
        main: bool = False,
        limit: int | None = None,
    ) -> Summary:
        """Of each point of the grid or, with `by`, of each value of those parameters, with the others pooled.

        Without `metrics` it has all, or with `main` the ten main ones. `limit` bounds the groups.
        """
        options = {"by": _by(by), "where": _pairs(where), "battery": battery, "main": main, "limit": limit}
        answer = self._transport.get(f"{self._path}/summary", metric=metrics, **options)
        return Summary.model_validate_json(answer.content)

    def compare(
        self,
        baseline: Answerable | UUID | str | None = None,
        metrics: Names | None = None,
        *,
        of: Where | None = None,
        over: Where | None = None,
        by: Names | None = None,
        where: Where | None = None,
        battery: str | None = None,
        main: bool = False,
    ) -> Comparison:
        """Ratios of its medians to those at the parameter values `over`, or in a `baseline`, given by id or name."""
        other = baseline.id if isinstance(baseline, Answerable) else baseline and str(baseline)
        sides = {"baseline": other, "of": _pairs(of), "over": _pairs(over), "where": _pairs(where)}
        options = {"metric": metrics, "by": _by(by), "battery": battery, "main": main}
        return Comparison.model_validate_json(
            self._transport.get(f"{self._path}/comparison", **sides, **options).content
        )


class Historian:
    """A lab."""

    _transport: Transport

    def history(
        self,
        name: str,
        metric: str,
        *,
        where: Where | None = None,
        labels: Where | None = None,
        owner: str | None = None,
        battery: str | None = None,
        limit: int = 100,
    ) -> History:
        """A metric in the newest `limit` experiments of this name that are over and have these `labels`."""
        options = {"where": _pairs(where), "label": _pairs(labels), "owner": owner, "battery": battery, "limit": limit}
        return History.model_validate_json(self._transport.get("/history", name=name, metric=metric, **options).content)


def _by(names: Names | None) -> Names | None:
    return None if names is None else names or ""


def _pairs(where: Where | None) -> list[str]:
    listed = {name: [one] if isinstance(one, bool | int | float | str) else one for name, one in (where or {}).items()}
    return [f"{name}={as_text(value)}" for name, values in listed.items() for value in values]
