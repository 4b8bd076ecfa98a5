"""The first sloshing mode of a rectangular tank, against linear theory."""

import numpy as np

from ...plotting import THEORY
from ...run import Run
from ..case import Case, Trial
from ..measures import require_no_energy_gain
from ..scenes import GRAVITY, SLAB, jittered, lattice, particle_fill, tank_scene
from ..signals import fit_oscillation

DEPTH, LENGTH, AMPLITUDE = 1.0, 2.0, 0.05  # m; at this steepness theory's period is good to 0.1%
WAVENUMBER = np.pi / LENGTH
FREQUENCY = np.sqrt(GRAVITY * WAVENUMBER * np.tanh(WAVENUMBER * DEPTH))
PERIOD = 2 * np.pi / FREQUENCY


def _run(trial: Trial, deep: int, periods: int = 3, jitter: bool = False) -> Run:
    """Starts as the surface passes through level, when the wave is all velocity."""
    spacing = DEPTH / deep
    position = lattice([round(LENGTH / spacing), SLAB, deep], spacing)
    position = jittered(position, spacing) if jitter else position
    x, y, z = WAVENUMBER * position.T
    velocity = np.column_stack([-np.sin(x) * np.cosh(z), 0 * y, np.cos(x) * np.sinh(z)])
    velocity *= AMPLITUDE * FREQUENCY / np.sinh(WAVENUMBER * DEPTH)
    fill = particle_fill(trial, f"start-{deep}", position, velocity)
    scene = tank_scene([LENGTH, SLAB * spacing, 1.4 * DEPTH], spacing, fill, periods * PERIOD, "y")
    scene["probe"] = [{"name": "level", "kind": "level", "at": [LENGTH / 10, SLAB * spacing / 2, 0]}]
    return trial.run(scene, f"{deep}-deep")


def standing_wave(trial: Trial) -> None:
    deep = trial.across(50)
    runs = {count: _run(trial, count) for count in (deep, deep // 2)}

    # The momentum along the tank follows this mode alone, and is free of the surface's graininess.
    axes = trial.plot("time / period of theory", "momentum / its start")
    fits = []
    for count, run in runs.items():
        stats = run.stats
        momentum = stats["momentum_x"] / stats["momentum_x"][0]
        fits.append(fit_oscillation(stats["time"], momentum, PERIOD))
        axes.plot(stats["time"] / PERIOD, momentum, label=f"{count} particles deep")
    probes = runs[deep].probes
    time = probes["time"]
    axes.plot(time / PERIOD, np.cos(FREQUENCY * time), **THEORY, label="linear theory")
    axes.set_ylim(-1.1, 1.7)

    axes = trial.plot("time / period of theory", "level near the wall (m)")
    axes.plot(time / PERIOD, probes["level"])
    height = AMPLITUDE * np.cos(WAVENUMBER * LENGTH / 10)
    axes.plot(time / PERIOD, DEPTH + height * np.sin(FREQUENCY * time), **THEORY)

    fine, coarse = fits
    trial.require("period", fine.period / PERIOD - 1, within=0.015)
    trial.require("amplitude lost a period", fine.loss, within=0.10)
    trial.require("that loss over the loss at twice the spacing", fine.loss / coarse.loss, within=1, unit="")
    require_no_energy_gain(trial, runs[deep])


def wave_decay(trial: Trial) -> None:
    """Ten periods from a disordered start, at several sizes. Growth is as much a fault as decay."""
    axes = trial.plot("time / period of theory", "momentum / its start")
    usual = trial.across(50)
    for deep in sorted({20, usual, 2 * usual if trial.resolution >= 1 else usual}):
        stats = _run(trial, deep, periods=10, jitter=True).stats
        momentum = stats["momentum_x"] / stats["momentum_x"][0]
        fit = fit_oscillation(stats["time"], momentum, PERIOD)
        trial.require_between(
            f"amplitude lost a period, {deep} deep", fit.loss, 0, 0.008 if deep >= usual else 0.1
        )
        if deep == usual:
            trial.require("period", fit.period / PERIOD - 1, within=0.005)
        axes.plot(stats["time"] / PERIOD, momentum, label=f"{deep} particles deep")


CASES = [
    Case("standing-wave", "A standing wave", standing_wave, coarse=0.5, varied=True),
    Case("wave-decay", "A standing wave over ten periods", wave_decay, coarse=0.8),
]
