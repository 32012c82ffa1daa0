"""From a trace's samples and a question to the answer, or to the reason why there is none."""

import math
from dataclasses import dataclass

from boardyard.cli.figures import counted, with_prefix
from boardyard.documents.tree import quote
from boardyard.errors import InputError
from boardyard.units import parse_quantity
from boardyard.wire.tail import Tail, TailPlots, TailQuestion
from boardyard_server.analysis.tail import diagnostics
from boardyard_server.analysis.tail.extremes import Extremes, extremes_of
from boardyard_server.analysis.tail.models import LEAST_SHAPE, MOST_SHAPE, Maxima, Model
from boardyard_server.analysis.tail.samples import Samples
from boardyard_server.analysis.tail.thresholds import (
    CHOSEN_BIAS,
    FEWEST,
    FEWEST_DISTINCT,
    LEAST_RATIO,
    Excesses,
    Top,
    choose,
)

_LONGEST_PERIOD = 1e18
_FAR = 100
"""Times the trace's own length."""


@dataclass(frozen=True)
class _Fitted:
    model: Model
    spacing: float
    """The mean number of samples between extremes."""
    top: Top | None = None
    excesses: Excesses | None = None


def predict(samples: Samples, question: TailQuestion) -> Tail:
    method = question.method or ("peaks" if question.block is None else "blocks")
    for name in ("block",) if method == "peaks" else ("threshold", "decluster"):
        if getattr(question, name) is not None:
            raise InputError(f'"{name}" means nothing for the method "{method}"')
    if samples.histogram is not None and (method == "blocks" or question.decluster):
        raise InputError("the trace is a histogram, whose samples have no order, so it has neither blocks nor clusters")
    if samples.count < 2 * FEWEST and (question.threshold is None or samples.count <= FEWEST):
        raise InputError(
            f"too few exceedances: a fit needs {FEWEST}, and the trace has {counted(samples.count, 'sample')}"
        )
    period = _in_samples("the return period", question.return_period, samples)
    resolution = _value("the resolution", question.resolution, samples)
    if resolution is not None and resolution < 0:
        raise InputError("the resolution is below 0")
    fitted = (_peaks if method == "peaks" else _blocks)(samples, question, period, resolution)
    model, excesses, ratio = fitted.model, fitted.excesses, period / fitted.spacing
    if ratio < LEAST_RATIO:
        raise InputError(
            f"the return period is too short: the fit starts at what comes once in {fitted.spacing:,.0f} samples. "
            f"Ask for {math.ceil(LEAST_RATIO * fitted.spacing):,} or more, or for the trace's quantiles"
        )
    if not (math.isfinite(model.peak) and model.shape < MOST_SHAPE - 0.01 and math.isfinite(model.level(ratio))):
        raise InputError("no tail fits these values; they may mix several kinds of event, so try a higher threshold")
    plots = None
    if question.plots:
        plots = TailPlots(
            mean_residual_life=fitted.top and diagnostics.mean_residual_life(fitted.top),
            probability=diagnostics.probability(model),
            return_level=diagnostics.return_levels(model, fitted.spacing, period),
        )
    low, high = model.interval(ratio)
    return Tail(
        threshold=excesses and excesses.threshold,
        exceedances=excesses and excesses.exceedances,
        scale=model.scale,
        shape=model.shape,
        level=model.level(ratio),
        interval=(low, high if math.isfinite(high) else None),
        method=method,
        location=model.location,
        shape_interval=model.shape_interval(),
        extremes=model.count,
        decluster=excesses and excesses.run,
        block=None if excesses else round(fitted.spacing),
        resolution=model.extremes.step,
        fits=excesses and excesses.fits,
        return_period=period,
        return_seconds=samples.rate and period / samples.rate,
        samples=samples.count,
        largest=samples.largest,
        unit=samples.unit,
        source=samples.source,
        notes=_notes(samples, fitted, period, high),
        plots=plots,
    )


def _peaks(samples: Samples, question: TailQuestion, period: float, resolution: float | None) -> _Fitted:
    threshold = _value("the threshold", question.threshold, samples)
    top = samples.top(threshold)
    found = (
        choose(top, period, question, resolution)
        if threshold is None
        else Excesses(top, threshold, question, resolution)
    )
    above = f"above {with_prefix(found.threshold, samples.unit)}"
    floors = [] if (bins := samples.histogram) is None else bins.values[bins.clipped].tolist()
    if floors and floors[0] <= found.threshold + abs(found.threshold) * top.noise:
        raise InputError(
            f"the histogram overflows at {with_prefix(floors[0], samples.unit)}, so what is {above} is unknown; "
            "lower the threshold, or measure with a longer histogram"
        )
    if (count := found.extremes.total) < FEWEST:
        clusters = f", in {counted(count, 'cluster')} (--decluster 0 counts each)" if count < found.exceedances else ""
        raise InputError(
            f"too few exceedances: the trace has {found.exceedances:,} {above}{clusters}, and a fit needs {FEWEST}. "
            f"Its largest value is {with_prefix(samples.largest, samples.unit)}. Lower the threshold, or measure longer"
        )
    _need_variety(found.extremes, f"the peaks {above}", "lower the threshold, or measure more finely")
    if threshold is None:
        found.model.bias = CHOSEN_BIAS
    return _Fitted(found.model, samples.count / count, top, found)


def _blocks(samples: Samples, question: TailQuestion, period: float, resolution: float | None) -> _Fitted:
    if question.block is None:
        count = min(max(math.isqrt(samples.count), FEWEST), 1000)
        block = max(min(samples.count // count, int(period / LEAST_RATIO)), 1)
    else:
        block = round(_in_samples("a block", question.block, samples))
    if samples.count // block < FEWEST:
        raise InputError(
            f"too few blocks: the trace has {samples.count // block} of {block:,} samples, and a fit needs {FEWEST}. "
            f"Make them at most {samples.count // FEWEST:,} long, or measure longer"
        )
    extremes = extremes_of(samples.maxima(block), resolution)
    _need_variety(extremes, "the maxima", "shorten the blocks, or measure more finely")
    return _Fitted(Maxima(extremes), block)


def _need_variety(extremes: Extremes, which: str, advice: str) -> None:
    if (count := len(set(extremes.values.tolist()))) < FEWEST_DISTINCT:
        raise InputError(f"{which} take only {counted(count, 'value')}, and a fit needs {FEWEST_DISTINCT}; {advice}")


def _value(what: str, text: str | None, samples: Samples) -> float | None:
    try:
        return None if text is None else parse_quantity(text, samples.unit)
    except InputError:
        unit = samples.unit or "no unit"
        raise InputError(f"{what} is {quote(text or '')}, which is not a value of this trace, in {unit}") from None


def _in_samples(what: str, text: str, samples: Samples) -> float:
    try:
        count = float(text)
    except ValueError:
        try:
            seconds = parse_quantity(text, "s")
        except InputError:
            raise InputError(f"{what} is {quote(text)}; give a number of samples, or a time such as 1h") from None
        if samples.rate is None:
            raise InputError(f"the trace has no times, so give {what} as a number of samples") from None
        count = seconds * samples.rate
    if not 1 <= count <= _LONGEST_PERIOD:
        raise InputError(f"{what} is {count:.6g} samples, and must be from 1 to {_LONGEST_PERIOD:g}")
    return count


def _notes(samples: Samples, fitted: _Fitted, period: float, high: float) -> list[str]:
    notes, extremes, excesses = [], fitted.model.extremes, fitted.excesses
    if excesses and not excesses.fits:
        notes.append(
            "The highest peaks do not follow the fit, so the level may be far off. The trace may mix several kinds "
            "of event: try a higher threshold."
        )
    if high < samples.largest and period >= 10 * samples.count:
        notes.append("The trace already has a value above the interval, so the fit understates its rarest events.")
    if fitted.model.shape < LEAST_SHAPE + 0.01:
        notes.append(
            "The values end abruptly, as they do at a time-out or in one long stall. The fit takes that end as a "
            "limit, and says nothing of a longer stall."
        )
    if excesses and extremes.total < excesses.exceedances:
        notes.append(
            f"The {excesses.exceedances:,} exceedances come in {extremes.total:,} clusters, each ended by "
            f"{counted(excesses.run, 'sample')} below the threshold. A cluster counts once, by its peak."
        )
    if samples.histogram is not None:
        notes.append("A histogram has no order, so its samples are taken to be independent.")
    if extremes.step:
        notes.append(f"Values come in steps of {with_prefix(extremes.step, samples.unit)}, which the fit allows for.")
    if clipped := int(extremes.counts[extremes.clipped].sum()):
        notes.append(f"Clipped or overflowed: {counted(clipped, 'extreme')}. The fit takes each as at least its value.")
    if period > _FAR * samples.count:
        notes.append(
            f"The return period is {period / samples.count:,.0f} times the trace's length. "
            "The interval does not allow for causes of delay that the trace never met."
        )
    return notes
