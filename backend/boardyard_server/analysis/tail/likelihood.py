"""Maximising a log likelihood of a few parameters, and profiling it."""

import math
from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
lazy from scipy import optimize

from boardyard.traces.chunk import Array

type LogLikelihood = Callable[[Array], Array]
"""From rows of parameters, each of the order of 1, to one number a row: -inf where they are impossible."""

_SETTLED = 1e-9
_MOST_STEPS = 60


@cache
def _stencil(size: int) -> tuple[Array, Array]:
    """Points around 0, and the matrix that takes a function's values there to its gradient and its Hessian."""
    points = np.array([point for point in product((0, -1, 1), repeat=size) if np.count_nonzero(point) <= 2], float)
    alone, products = np.count_nonzero(points, axis=1) == 1, points[:, :, None] * points[:, None, :]
    second = np.where(alone[:, None, None], products, products * (1 - np.eye(size)) / 4)
    second[0] = -2 * np.eye(size)
    return points, np.column_stack((points * alone[:, None] / 2, second.reshape(len(points), -1))).T


def maximise(likelihood: LogLikelihood, start: Array) -> tuple[Array, float]:
    """By Newton's method, from a possible start. A maximum at the edge of the possible is left to Nelder and Mead."""
    (points, weights), at, width = _stencil(len(start)), start, 1e-4
    for _ in range(_MOST_STEPS):
        around = likelihood(at + width * points)
        if not np.isfinite(around).all():
            if (width := width / 10) < 5e-7:
                break
            continue
        slopes = weights @ (around - around[0])
        gradient = slopes[: len(at)] / width
        bends, axes = np.linalg.eigh(slopes[len(at) :].reshape(len(at), -1) / width**2)
        step = axes @ (gradient @ axes / np.maximum(np.abs(bends), 1e-6))
        if (gain := gradient @ step) < _SETTLED:
            return at, float(around[0])
        tries = at + np.outer(0.4 ** np.arange(8), step / max(np.abs(step).max(), 1))
        values = likelihood(tries)
        if values.max() <= around[0]:
            break
        at = tries[values.argmax()]
        if gain < 1e-5:  # What is left is about the square of this.
            return at, float(values.max())
    simplex = at + 0.05 * np.eye(len(at) + 1, len(at), -1)

    def cost(one: Array, /, *_: object, **__: object) -> float:
        return -float(likelihood(one[None])[0])

    found = optimize.minimize(cost, at, method="Nelder-Mead", tol=1e-6, options={"initial_simplex": simplex})
    return found.x, -float(found.fun)


def bound(deviance: Callable[[float], float], best: float, step: float, most: float, limit: float) -> float:
    """Where the deviance, which is 0 at `best`, first reaches `most` in the direction of `step`; or `limit`."""

    @cache
    def beyond(at: float) -> float:  # The root of a deviance is nearly a straight line.
        return math.sqrt(min(max(deviance(at), 0), 1e6) if at != best else 0) - math.sqrt(most)

    near = best
    while near != limit:
        far = min(near + step, limit) if step > 0 else max(near + step, limit)
        if beyond(far) >= 0:
            return float(optimize.brentq(beyond, near, far, xtol=abs(step) * 1e-3))
        near, step = far, step * 1.5
    return limit
