"""The statistics of many groups, asked about one."""

import numpy as np

from boardyard_server.analysis.statistics.groups import describe
from boardyard_server.analysis.statistics.intervals import Estimate, differences, ratios


def mean(values):
    one = _described(values)
    return _first((one.mean, one.mean_low, one.mean_high))


def ratio(of, over):
    return _first(ratios(_described(of), _described(over)))


def difference(of, over):
    return _first(differences(_described(of), _described(over)))


def _described(values):
    return describe(values, np.zeros(np.size(values), np.int64), 1)


def _first(spans):
    return Estimate.of(*(one[0] for one in spans))
