"""An experiment's numbers, in columns."""

from boardyard_server.analysis.figures.columns import Coded, Column, Figures, Kind
from boardyard_server.analysis.figures.loading import load
from boardyard_server.analysis.figures.selecting import Where, matching, select

__all__ = ["Coded", "Column", "Figures", "Kind", "Where", "load", "matching", "select"]
