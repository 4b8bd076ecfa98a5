"""Figures from time series."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Table


@dataclass(frozen=True)
class Oscillation:
    period: float
    loss: float  # the fraction of the amplitude lost in a period
    fitted: Array  # the fitted curve at the given times


def fit_oscillation(time: Array, values: Array, expected_period: float) -> Oscillation:
    """The damped sine about a constant that fits best, among periods from half to twice the expected."""

    def curve(frequency: float, decay: float) -> Array:
        wave = np.exp((1j * frequency - decay) * phase)
        basis = np.column_stack([wave.real, wave.imag, np.ones_like(phase)])
        return np.asarray(basis @ np.linalg.lstsq(basis, values, rcond=None)[0])

    phase = 2 * np.pi * (time - time[0]) / expected_period
    frequencies, decays = np.linspace(0.5, 2, 61), np.linspace(-0.1, 0.5, 13)
    for _ in range(14):  # search a grid, then ever finer ones about the best point
        grid = [(frequency, decay) for frequency in frequencies for decay in decays]
        frequency, decay = min(grid, key=lambda point: float(np.sum((curve(*point) - values) ** 2)))
        closer = np.linspace(-1.5, 1.5, 7)
        frequencies = frequency + closer * (frequencies[1] - frequencies[0])
        decays = decay + closer * (decays[1] - decays[0])
    loss = 1 - np.exp(-2 * np.pi * decay / frequency)
    return Oscillation(float(expected_period / frequency), float(loss), curve(frequency, decay))


def mean_after(table: Table, column: str, start: float) -> float:
    """The mean of a column over the rows from the time `start` on."""
    return float(np.mean(table[column][table["time"] >= start]))


def running_mean(time: Array, values: Array, window: float) -> Array:
    """Over `window` about each time. A value stands for the step that ends at its time."""
    integral = np.concatenate([[0], np.cumsum(np.diff(time) * values[1:])])
    after, before = (np.interp(time + side * window / 2, time, integral) for side in (1, -1))
    return np.asarray((after - before) / window)


def worst(errors: ArrayLike) -> float:
    """The error of the largest magnitude, with its sign; NaN if any is."""
    flat = np.ravel(errors)
    return float(flat[np.argmax(np.abs(flat))])
