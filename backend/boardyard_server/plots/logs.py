"""Logarithmic axes, which have no place for zero."""

from collections.abc import Iterator

import numpy as np

from boardyard.wire.plots import PlotAxis, PlotPanel


def mend_logs(panel: PlotPanel) -> Iterator[str]:
    """An axis that would show nothing becomes linear. Gives the notes that say so."""
    axes: dict[str, PlotAxis | None] = {"x": panel.x, "y": panel.y, "value": panel.value}
    for key, axis in axes.items():
        if axis and axis.log:
            values = np.array([value for series in panel.series for value in getattr(series, key)], np.float64)
            if not (values > 0).any():
                setattr(panel, key, axis.model_copy(update={"log": False}))
                yield f"No value of {axis.label} is above zero, so its axis is not logarithmic."
            elif (values <= 0).any():
                yield f"Values of {axis.label} that are not above zero have no place on its logarithmic axis."
