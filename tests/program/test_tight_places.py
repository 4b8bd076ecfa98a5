"""The liquid in corners, in gaps and round light bodies, on seeded random scenes.

SLOSH_SEEDS=100 tries more of them.
"""

import os

import numpy as np
import pytest
from harness import assert_same_bits, scene_text

SPACING, GRAVITY = 0.04, 9.81
SEEDS = range(int(os.environ.get("SLOSH_SEEDS", 8)))


def box(high, low=(0, 0, 0)):
    return {"shape": "box", "min": np.array(low, dtype=float), "max": np.array(high, dtype=float)}


def run(slosh, size, fills, solids=(), duration=1.5, probes=(), **tank):
    tables = {
        "run": {"duration": duration},
        "tank": {"min": [0, 0, 0], "max": list(size)} | tank,
        "fluid": {"spacing": SPACING, "fill": list(fills)},
        "solid": list(solids),
        "probe": list(probes),
        "output": {"snapshot_interval": 0, "probe_interval": 0},
    }
    print(scene_text(tables))  # shown if the test fails
    return slosh.run(scene_text(tables))


def rms_speed(stats):
    return np.sqrt(2 * stats["kinetic_energy"] / (1000 * SPACING**3 * stats["particles"]))


def clutter(random, size):
    """A ball, a block, a plate and a ramp, with gaps of up to 2.5 spacings to the floor and the walls."""
    gaps = random.uniform(0, 2.5 * SPACING, (3, 3))
    radius = random.uniform(0.07, 0.12)
    corner = np.array([size[0] - gaps[1, 0], size[1] - gaps[1, 1], gaps[1, 2] + 0.2])
    return [
        {"shape": "sphere", "center": [0.45, radius + gaps[0, 1], radius + gaps[0, 2] / 2], "radius": radius},
        box(corner, corner - [0.2, 0.15, 0.2]),
        box([0.7, size[1], gaps[2, 2] + 0.002], [0.55, 0.1, gaps[2, 2]]),
        {"shape": "plane", "point": [0.7, 0, 0], "normal": [-random.uniform(0.05, 0.4), 0.03, 1]},
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_still_water_stays_still_in_gaps(slosh, seed):
    size, depth = [1, 0.36, 0.9], 0.6
    solids = clutter(np.random.default_rng(seed), size)
    stats = run(slosh, size, [box([1, 0.36, depth])], solids, duration=3).table()
    late = stats["time"] > 1.5
    assert rms_speed(stats)[late].max() < 0.005 * np.sqrt(GRAVITY * depth)


def test_still_water_stays_still_in_the_tip_of_a_cone(slosh):
    turns = np.arange(32) * np.pi / 16
    rim = "".join(f"v {0.6 + 0.55 * np.cos(turn)} {0.6 + 0.55 * np.sin(turn)} 1\n" for turn in turns)
    faces = "".join(f"f 1 {3 + (k + 1) % 32} {3 + k}\nf 2 {3 + k} {3 + (k + 1) % 32}\n" for k in range(32))
    slosh.write("cone.obj", f"v 0.6 0.6 0.05\nv 0.6 0.6 1\n{rim}{faces}")
    cone = {"shape": "mesh", "file": str(slosh.folder / "cone.obj"), "container": True}
    stats = run(slosh, [1.2, 1.2, 1.1], [box([1.2, 1.2, 0.75])], [cone], duration=3).table()
    assert stats["max_speed"][stats["time"] > 2].max() < 0.05 * np.sqrt(GRAVITY * 0.7)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_splash_into_corners_and_gaps_gains_no_energy(slosh, seed):
    random = np.random.default_rng(seed)
    size = random.uniform([0.9, 0.3, 0.6], [1.2, 0.5, 0.9])
    thrown = box(size - [0.1, 0, 0.05], size - [0.35, size[1], 0.25])
    thrown["velocity"] = random.uniform([1, -2, 1], [4, 2, 4])
    stats = run(slosh, size, [box([0.3, size[1], 0.5]), thrown], clutter(random, size)).table()
    energy = stats["kinetic_energy"] + stats["potential_energy"]
    assert np.max(energy - np.minimum.accumulate(energy)) < 0.005 * energy[0]
    assert stats["max_speed"].max() < 2 * np.sqrt(stats["max_speed"][0] ** 2 + 2 * GRAVITY * size[2])


@pytest.mark.parametrize("seed", SEEDS)
def test_light_bodies_ride_out_a_dam_break(slosh, seed):
    random = np.random.default_rng(seed)
    size = [1.1, 0.4, 0.9]
    ball = {"shape": "sphere", "center": [0.45, 0.2, 0.3], "radius": random.uniform(0.05, 0.09)}
    plate = box([0.85, 0.3, 0.3 + random.uniform(0.002, 0.05)], [0.7, 0.1, 0.3])
    solids = [shape | {"density": 10 ** random.uniform(0, 2)} for shape in (ball, plate)]
    walls = ("slip", "no-slip")[seed % 2]
    stats = run(slosh, size, [box([0.3, 0.4, 0.7])], solids, walls=walls).table()
    assert stats["max_speed"].max() < 2 * np.sqrt(2 * GRAVITY * 0.7)


@pytest.mark.parametrize("shape", ["sphere", "box"])
def test_a_slow_body_feels_the_momentum_that_it_gives(slosh, shape):
    center = np.array([0.3, 0.32, 0.32])
    ball = {"shape": "sphere", "center": center, "radius": 0.16}
    body = ball if shape == "sphere" else box(center + 0.14, center - 0.14)
    body |= {"name": "body", "motion": {"kind": "steady", "velocity": [0.15, 0, 0], "ramp": 0.2}}
    probe = {"name": "load", "kind": "force", "on": "body"}
    result = run(slosh, [0.96, 0.64, 0.9], [box([0.96, 0.64, 0.72])], [body], 3, [probe], periodic=["x"])
    stats, probes = result.table(), result.table("probes.csv")
    gain = np.polyfit(*(stats[name][stats["time"] > 1] for name in ("time", "momentum_x")), 1)[0]
    assert gain > 0
    assert -probes["load_x"][probes["time"] > 1].mean() == pytest.approx(gain, rel=0.4)


TWO_COMPARTMENTS = [box([0.6, 0.32, 0.6]), box([1.2, 0.32, 0.4], [0.68, 0, 0])]
BULKHEAD, DECK = box([0.68, 1, 2], [0.6, -1, -1]), box([2, 1, 2], [0.6, -1, 0.4])
KEEL = {"name": "keel", "kind": "pressure", "at": [1, 0.16, 0]}


def test_a_sealed_compartment_beside_open_water_has_its_own_weight_for_pressure(slosh):
    roll = {"kind": "sine", "rotate": [0, 2, 0], "period": 2}
    whole = run(slosh, [1.2, 0.32, 1], TWO_COMPARTMENTS, [BULKHEAD, DECK], 3, [KEEL], motion=roll)
    assert whole.table("probes.csv")["keel"][5:] == pytest.approx(1000 * GRAVITY * 0.4, rel=0.1)

    scene = (whole.folder / "scene.toml").read_text()
    slosh.run(scene, None, "--steps", 130, folder="parts", ranks=3)
    assert_same_bits(slosh.run(scene, None, "--resume", folder="parts").snapshot(), whole.snapshot())


def test_a_compartment_that_opens_takes_the_pressure_of_the_water_beside_it(slosh):
    slosh.write("gate.csv", "time,z\n" + "".join(f"{t / 10},{0.01 * min(t, 25)}\n" for t in range(41)))
    gate = BULKHEAD | {"min": [0.6, -1, -0.05]}
    gate["motion"] = {"kind": "table", "file": str(slosh.folder / "gate.csv")}
    keel = run(slosh, [1.2, 0.32, 1], TWO_COMPARTMENTS, [gate, DECK], 4, [KEEL]).table("probes.csv")
    assert keel["keel"][keel["time"] < 0.4][5:] == pytest.approx(1000 * GRAVITY * 0.4, rel=0.1)
    assert keel["keel"][keel["time"] > 3.5].mean() == pytest.approx(1000 * GRAVITY * 0.58, rel=0.1)


@pytest.mark.parametrize(("gap", "density"), [(0.002, 50), (0.002, 3000), (0.02, 500)])
def test_a_tight_floating_roof_rests_on_the_liquid(slosh, gap, density):
    roof = box([0.6 - gap, 0.4 - gap, 0.56], [gap, gap, 0.4]) | {"name": "roof", "density": density}
    probes = [
        {"name": "roof", "kind": "position", "on": "roof"},
        {"name": "floor", "kind": "pressure", "at": [0.3, 0.2, 0]},
    ]
    table = run(slosh, [0.6, 0.4, 1], [box([0.6, 0.4, 0.4])], [roof], 1, probes).table("probes.csv")
    assert table["roof_z"] == pytest.approx(0.48, abs=0.25 * SPACING)
    assert table["floor"][5:] == pytest.approx(GRAVITY * (1000 * 0.4 + density * 0.16), rel=0.05)
