"""The features that change what a step costs."""

import dataclasses
import math
import subprocess
import tomllib
from pathlib import Path

from .inputs import dam_break, liquid, ring, table
from .trial import SCENES, Cost, Feature, Settings, Trial


def _dam_break(more: Settings) -> Feature:
    return lambda trial: trial.step(dam_break(trial.size) | more)


def _tank(size: list[float], tank: list[float], more: Settings) -> Feature:
    return lambda trial: trial.step(liquid(size, tank, trial.size) | more)


def _pool(more: Settings) -> Feature:
    return _tank([2, 2, 0.5], [2, 2, 1], more)


def _sheet(trial: Trial) -> Cost:
    depth = 2 * math.sqrt(2 / trial.size)
    return trial.step(liquid([1, 1, depth], [1, 1, 1], trial.size))


def _mesh(trial: Trial) -> Cost:
    return trial.step(dam_break(trial.size) | {"solid": [ring(trial.folder / "ring.stl", 1e5)]})


def _spread(count: int) -> list[list[float]]:
    """Places on a square grid over the pool."""
    side = round(math.sqrt(count))
    return [[2 * (i % side + 0.5) / side, 2 * (i // side + 0.5) / side] for i in range(side**2)]


def _stars(trial: Trial, method: str, count: float) -> Cost:
    fill = {"model": "plummer", "count": round(count), "mass": 1, "radius": 1}
    return trial.step({"nbody.method": method, "nbody.fill": [fill]}, SCENES / "cold_collapse.toml")


def _direct_sum(trial: Trial) -> Cost:
    """Its work goes by the pairs, which it counts in thousands."""
    cost = _stars(trial, "direct", math.sqrt(1000 * trial.size))
    return dataclasses.replace(cost, count=cost.count**2 / 1000)


def _growth(trial: Trial, path: Path, scene: Settings) -> float:
    """How many times as densely a scene's particles must lie for it to have about `trial.size`."""
    forecast = subprocess.check_output(trial.check_command({}, path), text=True)
    if particles := int(forecast.split()[1].replace(",", "")):
        return trial.size / particles
    # It starts empty, and its emitters give a layer in every few steps.
    layer = sum(
        math.pi * (emitter["radius"] / scene["fluid"]["spacing"]) ** 2 for emitter in scene["emitter"]
    )
    return math.pow(trial.size / (layer * trial.steps / 8), 3 / 2)


def _resized(trial: Trial, path: Path) -> Settings:
    """What gives a bundled scene about `trial.size` particles."""
    scene = tomllib.loads(path.read_text())
    growth = _growth(trial, path, scene)
    if "fluid" not in scene:
        fills = enumerate(scene["nbody"]["fill"])
        return {f"nbody.fill[{k}].count": round(growth * fill["count"]) for k, fill in fills}

    tables = {"fluid": scene["fluid"], "solver": scene.get("solver", {})}
    tables |= {f"fluid.fill[{k}]": fill for k, fill in enumerate(scene["fluid"].get("fill", []))}
    powers = {"spacing": 1, "boundary_spacing": 1, "boundary_offset": 1, "time_step": 1, "relaxation": -2}
    return {
        f"{name}.{key}": values[key] * growth ** (-power / 3)
        for name, values in tables.items()
        for key, power in powers.items()
        if key in values
    }


def _bundled(path: Path) -> Feature:
    return lambda trial: trial.step(_resized(trial, path), path)


_KINDS = ("level", "pressure", "velocity")
_PROBES = [{"kind": _KINDS[i % 3], "at": [*at, 0.1]} for i, at in enumerate(_spread(1024))]
_SPOUTS = [{"center": [*at, 0.7], "radius": 0.05, "velocity": [0, 0, -2]} for at in _spread(100)]
_BALLS = [{"shape": "sphere", "center": [*at, 0.5], "radius": 0.08, "density": 500} for at in _spread(100)]

SWITCHES: dict[str, Feature] = {
    "plain": _dam_break({}),
    "vorticity": _dam_break({"solver.vorticity": 0.05}),
    "honey": _dam_break({"fluid.viscosity": 0.05, "tank.walls": "no-slip"}),
    "surface-tension": _dam_break({"fluid.surface_tension": 0.07}),
    "boundary-particles": _dam_break({"solver.boundary": "akinci"}),
    "periodic": _dam_break({"tank.periodic": ["y"]}),
    "self-gravity": _dam_break({"fluid.self_gravity": True}),
    "mesh": _mesh,
    "spray": lambda trial: trial.step(table(trial, pitch=10, jitter=0.4)),
    "thin-sheet": _sheet,
    "deep-column": _tank([1, 1, 100], [1, 1, 110], {}),
    "long-flume": _tank([1000, 1, 1], [1000, 1, 2], {}),
    "pool": _pool({}),
    "emitter": _pool({"emitter": [{"center": [1, 1, 0.7], "radius": 0.2, "velocity": [0, 0, -2]}]}),
    "100-emitters": _pool({"emitter": _SPOUTS}),
    "1024-probes": _pool({"probe": _PROBES}),
    "100-bodies": _pool({"solid": _BALLS}),
    "gravity-tree": lambda trial: _stars(trial, "tree", trial.size),
    "gravity-direct": _direct_sum,
}

BUNDLED: dict[str, Feature] = {path.stem: _bundled(path) for path in sorted(SCENES.glob("*.toml"))}
