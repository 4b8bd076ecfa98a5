"""How much of a regular wave is left after ten wavelengths."""

import numpy as np

from ..case import Case, Trial
from ..scenes import GRAVITY, NARROW_SLAB, jittered, lattice, particle_fill, tank_scene

DEPTH, WAVELENGTH, HEIGHT = 0.5, 2.5, 0.08  # m
WAVENUMBER = 2 * np.pi / WAVELENGTH
FREQUENCY = np.sqrt(GRAVITY * WAVENUMBER * np.tanh(WAVENUMBER * DEPTH))
GROUP_SPEED = FREQUENCY / WAVENUMBER * (0.5 + WAVENUMBER * DEPTH / np.sinh(2 * WAVENUMBER * DEPTH))


def wave_train(trial: Trial) -> None:
    """One wavelength between periodic sides, for as long as its energy takes to travel ten."""
    deep = trial.across(40)
    spacing = DEPTH / deep
    rest = jittered(lattice([round(WAVELENGTH / spacing), NARROW_SLAB, deep], spacing), spacing)
    x, y, z = WAVENUMBER * rest.T
    orbit = HEIGHT / 2 / np.sinh(WAVENUMBER * DEPTH)
    position = rest + orbit * np.column_stack([-np.cosh(z) * np.sin(x), 0 * y, np.sinh(z) * np.cos(x)])
    position[:, 2] += orbit**2 * WAVENUMBER / 4 * np.sinh(2 * z)  # which keeps the volume, to second order
    position[:, 0] %= WAVELENGTH
    velocity = orbit * FREQUENCY * np.column_stack([np.cosh(z) * np.cos(x), 0 * y, np.sinh(z) * np.sin(x)])
    size, duration = [WAVELENGTH, NARROW_SLAB * spacing, 2 * DEPTH], 10 * WAVELENGTH / GROUP_SPEED
    scene = tank_scene(size, spacing, particle_fill(trial, "start", position, velocity), duration, "xy")
    places = (np.arange(16) + 0.5) * WAVELENGTH / 16
    scene["probe"] = [
        {"name": f"gauge{k}", "kind": "level", "at": [at, size[1] / 2, 0]} for k, at in enumerate(places)
    ]
    probes = trial.run(scene).probes

    levels = np.array([probes[f"gauge{k}"] for k in range(len(places))])
    height = 4 * np.abs(np.exp(1j * WAVENUMBER * places) @ levels) / len(places)
    travelled = probes["time"] * GROUP_SPEED / WAVELENGTH
    slope = np.polyfit(travelled, np.log(height), 1)[0]
    trial.require_between("height after 10 wavelengths", np.exp(10 * slope), 0.88, 1)
    trial.plot("wavelengths travelled", "height / theory").plot(travelled, height / HEIGHT)


CASES = [Case("wave-train", "A regular wave over ten wavelengths", wave_train, coarse=1)]
