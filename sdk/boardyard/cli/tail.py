"""`boardyard tail`"""

from typing import Annotated

import typer

from boardyard import connect
from boardyard.cli.arguments import AsJson, OneRun, one_run, show_json
from boardyard.cli.figures import counted, with_prefix
from boardyard.cli.terminal import bold, printable, show
from boardyard.errors import InputError
from boardyard.wire.tail import Method, Tail

_TIMES = ((365.25 * 86400, "years"), (86400, "days"), (3600, "h"), (60, "min"))


def tail(
    run: OneRun,
    trace: Annotated[str, typer.Argument(metavar="TRACE", help="Such as latency.")],
    return_period: Annotated[str, typer.Option(metavar="N", help="A number of samples, or a time such as 1h.")],
    threshold: Annotated[
        str | None, typer.Option(metavar="X", help="Such as 370us, or 0.00037 in SI. Chosen if left out.")
    ] = None,
    method: Annotated[Method | None, typer.Option(help="Peaks over a threshold, or the maxima of blocks.")] = None,
    block: Annotated[str | None, typer.Option(metavar="N", help="A block's samples, or its time.")] = None,
    decluster: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="So many samples below the threshold end a cluster. 0 is for none."),
    ] = None,
    resolution: Annotated[
        str | None, typer.Option(metavar="X", help="The step in which values come. 0 takes them as exact.")
    ] = None,
    plots: Annotated[bool, typer.Option("--plots", help="With --json, add the data of the diagnostic plots.")] = False,
    as_json: AsJson = False,
) -> None:
    """Predict rare latencies: the level that a trace exceeds once in a return period."""
    if plots and not as_json:
        raise InputError("--plots adds data to the JSON document, so it needs --json")
    with connect() as lab:
        found = lab.run(one_run(lab, run).id).trace(trace)
        answer = found.tail(
            return_period,
            threshold=threshold,
            method=method,
            block=block,
            decluster=decluster,
            resolution=resolution,
            plots=plots,
        )
    if as_json:
        show_json(answer)
    else:
        _show(found.info.name, answer)


def _show(name: str, answer: Tail) -> None:
    def figure(value: float | None) -> str:
        return "no bound" if value is None else with_prefix(value, answer.unit)

    period = f"{answer.return_period:,.0f} samples"
    if seconds := answer.return_seconds:
        times = (f"{seconds / length:,.1f} {unit}" for length, unit in _TIMES if seconds >= length)
        period += f" ({next(times, with_prefix(seconds, 's'))})"
    show(bold(f"{printable(name)} exceeds {figure(answer.level)} once in {period}"))
    rows = {
        "95% interval": " to ".join(map(figure, answer.interval)),
        "samples": f"{answer.samples:,}, {answer.source}; the largest is {figure(answer.largest)}",
    }
    if answer.method == "peaks":
        rows["threshold"] = f"{figure(answer.threshold)}, with {counted(answer.exceedances or 0, 'exceedance')}"
    else:
        rows["blocks"] = f"{answer.extremes:,} of {counted(answer.block or 0, 'sample')}"
        rows["location"] = figure(answer.location)
    rows["scale"] = figure(answer.scale)
    rows["shape"] = "{:.3f} ({:.3f} to {:.3f})".format(answer.shape, *answer.shape_interval)
    for label, text in rows.items():
        show(f"  {label:<14}{text}")
    for note in answer.notes:
        show(printable(note))
