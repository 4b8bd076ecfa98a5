"""A piston's regular wave against wave-maker theory, and what an absorber sends back."""

import numpy as np

from ...plotting import THEORY
from ..case import Case, Trial
from ..scenes import GRAVITY, SLAB, box, tank_scene

DEPTH, WAVELENGTH, HEIGHT = 0.5, 2.5, 0.08  # m
WAVENUMBER = 2 * np.pi / WAVELENGTH
PERIOD = 2 * np.pi / np.sqrt(GRAVITY * WAVENUMBER * np.tanh(WAVENUMBER * DEPTH))


def piston_wave(trial: Trial) -> None:
    spacing = DEPTH / trial.across(40)
    width, paddle = SLAB * spacing, 0.1
    length = paddle + 3 * WAVELENGTH
    scene = tank_scene([length, width, 0.8], spacing, box([length, width, DEPTH]), 9 * PERIOD, "y")
    motion = {"kind": "piston", "height": HEIGHT, "period": PERIOD, "depth": DEPTH, "ramp": PERIOD}
    scene["solid"] = [{"shape": "plane", "point": [paddle, 0, 0], "normal": [1, 0, 0], "motion": motion}]
    scene["absorber"] = [{"min": [length - WAVELENGTH, 0, 0], "max": [length, width, 0.8]}]
    places = np.linspace(0.4, 2, 17)  # wavelengths from the paddle
    scene["probe"] = [
        {"name": f"gauge{k}", "kind": "level", "at": [paddle + x * WAVELENGTH, width / 2, 0]}
        for k, x in enumerate(places)
    ]
    probes = trial.run(scene).probes

    # Each gauge's complex height at the paddle's frequency, over the last two periods.
    time = np.linspace(7, 9, 200, endpoint=False) * PERIOD
    levels = np.array([np.interp(time, probes["time"], probes[f"gauge{k}"]) for k in range(len(places))])
    heights = 4 * np.mean(levels * np.exp(2j * np.pi * time / PERIOD), axis=1)

    # The outgoing and the returning wave that fit best, both with one wavenumber and one decay.
    def waves(number: complex) -> tuple[float, complex, complex, complex]:
        basis = np.exp(np.outer(places - 1, [1j * number, -1j * number]))
        parts = np.linalg.lstsq(basis, heights, rcond=None)[0]
        return float(np.linalg.norm(basis @ parts - heights)), number, parts[0], parts[1]

    numbers = 2 * np.pi * np.linspace(0.85, 1.15, 61)[:, None] + 1j * np.linspace(-0.1, 0.5, 121)
    _, number, outgoing, returning = min(map(waves, numbers.ravel()), key=lambda fit: fit[0])
    kept = np.exp(-number.imag)  # over a wavelength
    trial.require("height, traced back to the paddle", abs(outgoing) / kept / HEIGHT - 1, within=0.10)
    trial.require("height one wavelength away", abs(outgoing) / HEIGHT - 1, within=0.10)
    trial.require("reflected at the absorber", abs(returning / outgoing) / kept**2, within=0.10)
    trial.state("height lost a wavelength", 1 - kept)
    trial.state("wavelength", 2 * np.pi / number.real - 1)

    axes = trial.plot("wavelengths from the paddle", "height / theory")
    axes.plot(places, abs(heights) / HEIGHT, "o-")
    axes.axhline(1, **THEORY)
    axes.set_ylim(0, 1.2)
    axes = trial.plot("time / period", "level one wavelength away (m)")
    axes.plot(probes["time"] / PERIOD, probes["gauge6"])


CASES = [Case("piston-wave", "A piston's wave and an absorber", piston_wave, coarse=0.35)]
