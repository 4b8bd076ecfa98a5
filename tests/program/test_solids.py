"""Solids, motion and flow in the real program. analysis/ holds the cases against theory and experiment."""

import tomllib

import numpy as np
import pytest
from harness import ROOT, as_options, assert_same_bits, assert_same_records

SCENES = ROOT / "jobs/scenes"
POOL = """
run.duration = 0.5
tank = {min = [0, 0, 0], max = [1, 0.3, 0.8]}
fluid = {spacing = 0.05, fill = [{shape = "box", min = [0, 0, 0], max = [1, 0.3, 0.4]}]}
output = {snapshot_interval = 0, probe_interval = 0.001}
"""
EVERYTHING = f"""
run.duration = 0.4
output = {{snapshot_interval = 0.2, probe_interval = 0.01}}
fluid.spacing = 0.04
fluid.viscosity = 1e-3
fluid.fill = [{{shape = "box", min = [0, 0, 0], max = [1.2, 0.4, 0.24]}}]
emitter = [{{center = [0.9, 0.2, 0.5], radius = 0.06, velocity = [1, 0, -1], start = 0.02}}]
drain = [{{shape = "sphere", center = [0.2, 0.2, 0], radius = 0.08}}]
absorber = [{{min = [0.9, 0, 0], max = [1.2, 0.4, 0.6]}}]
probe = [
  {{name = "load", kind = "force", on = "knot"}},
  {{name = "twist", kind = "torque", on = "tank"}},
  {{name = "roll", kind = "rotation", on = "raft"}},
  {{name = "keel", kind = "pressure", on = "raft", at = [0.8, 0.35, 0.2]}},
]
[tank]
min = [0, 0, 0]
max = [1.2, 0.4, 0.6]
periodic = ["y"]
open = ["x+"]
walls = "no-slip"
motion = {{kind = "sine", rotate = [0, 3, 0], period = 1}}
[[solid]]
shape = "plane"
point = [0.05, 0, 0]
normal = [1, 0, 0]
motion = {{kind = "piston", spectrum = "jonswap", height = 0.08, period = 1, depth = 0.24, ramp = 0.1}}
[[solid]]
name = "knot"
shape = "mesh"
file = "{SCENES / "knot.obj"}"
scale = 0.05
translate = [0.45, 0.2, 0.15]
motion = {{kind = "steady", spin = [0, 0, 180]}}
[[solid]]
name = "raft"
shape = "box"
min = [0.7, 0.25, 0.2]
max = [0.9, 0.45, 0.3]
density = 300
"""
CUBE = "".join(f"v {x} {y} {z}\n" for x in (0, 1) for y in (0, 1) for z in (0, 1))
CUP = CUBE + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\n"


def mean_after(table, name, start):
    return table[name][table["time"] > start].mean()


def test_everything_at_once_gives_the_same_bits_on_any_ranks_and_across_a_resume(slosh):
    whole = slosh.run(EVERYTHING)
    assert_same_records(slosh.run(EVERYTHING, ranks=3), whole)
    slosh.run(EVERYTHING, {}, "--steps", 30, folder="broken", threads=2)
    resumed = slosh.run(EVERYTHING, {}, "--resume", folder="broken", ranks=2)
    assert resumed.summary["first_step"] == 30
    assert_same_bits(resumed.snapshot(), whole.snapshot())
    for table in ("stats.csv", "probes.csv"):
        assert (resumed.folder / table).read_text() == (whole.folder / table).read_text()

    stats = whole.table()
    assert stats["particles_in"][-1] > 50
    assert stats["particles_out"][-1] > 50
    assert np.all(
        stats["particles"] == stats["particles"][0] + stats["particles_in"] - stats["particles_out"]
    )
    assert len(set(whole.snapshot()["id"])) == stats["particles"][-1]


def test_a_moving_tank_acts_as_a_container_that_moves_alike(slosh):
    sway = "translate = [0.1, 0, 0], rotate = [0, 10, 0], pivot = [0.5, 0, 0]"
    motion = f"motion = {{kind = 'sine', period = 1, {sway}}}"
    tank = slosh.run(POOL.replace("0.8]}", f"0.8], {motion}}}")).snapshot()
    walls = f"shape = 'box', min = [0, 0, 0], max = [1, 0.3, 0.8], container = true, {motion}"
    room = {"tank.min": [-0.5, -0.1, -0.4], "tank.max": [1.5, 0.4, 0.9], "solid": f"[{{{walls}}}]"}
    container = slosh.run(POOL, room).snapshot()
    assert abs(tank["velocity"][:, 0].mean()) > 0.1
    assert tank["position"].mean(axis=0) == pytest.approx(container["position"].mean(axis=0), abs=0.005)
    assert tank["velocity"].mean(axis=0) == pytest.approx(container["velocity"].mean(axis=0), abs=0.03)


def test_a_wall_bears_the_hydrostatic_force_and_torque(slosh):
    wall = "[{name = 'dam', shape = 'plane', point = [0.73, 0.15, 0], normal = [-1, 0, 0]}]"
    loads = "[{name = 'F', kind = 'force', on = 'dam'}, {name = 'T', kind = 'torque', on = 'dam'}]"
    probes = slosh.run(POOL, {"solid": wall, "probe": loads, "fluid.spacing": 0.025}).table("probes.csv")
    force = 1000 * 9.81 * 0.4**2 / 2 * 0.3
    assert mean_after(probes, "F_x", 0.1) == pytest.approx(force, rel=0.05)
    assert mean_after(probes, "T_y", 0.1) == pytest.approx(force * 0.4 / 3, rel=0.08)


def test_a_probe_rides_on_a_solid(slosh):
    motion = "{kind = 'steady', velocity = [0, 0, -0.4], ramp = 0.1}"
    rod = f"[{{name = 'rod', shape = 'sphere', center = [0.2, 0.15, 0.7], radius = 0.05, motion = {motion}}}]"
    gauge = "[{name = 'p', kind = 'pressure', on = 'rod', at = [0.6, 0.15, 0.3]}]"
    probes = slosh.run(POOL, {"solid": rod, "probe": gauge}).table("probes.csv")
    depth = 0.1 + 0.4 * (mean_after(probes, "time", 0.35) - 0.05)
    assert mean_after(probes, "p", 0.35) == pytest.approx(9810 * depth, rel=0.1)


def test_a_body_and_a_drop_keep_their_momentum(slosh):
    ball = "shape = 'sphere', center = [-0.15, 0.15, 0.2], radius = 0.1"
    bullet = f"[{{name = 'b', {ball}, mass = 5, velocity = [1, 0, 0]}}]"
    settings = {"run.gravity": [0, 0, 0], "tank.min": [-2, -2, -2], "tank.max": [3, 2, 2], "solid": bullet}
    run = slosh.run(POOL, settings | {"probe": "[{name = 'b', kind = 'position', on = 'b'}]"})
    probes = run.table("probes.csv")
    speed = np.diff(probes["b_x"])[-1] / np.diff(probes["time"])[-1]
    assert speed < 0.8
    assert 5 * speed + run.table()["momentum_x"][-1] == pytest.approx(5, rel=0.01)


def test_a_heavy_body_sinks_to_the_floor_and_stays(slosh):
    stone = "[{name = 's', shape = 'box', min = [0.4, 0.05, 0.1], max = [0.6, 0.25, 0.25], density = 3000}]"
    settings = {"solid": stone, "probe": "[{name = 's', kind = 'position', on = 's'}]", "run.duration": 2}
    probes = slosh.run(POOL, settings).table("probes.csv")
    late = probes["time"] > 1.5
    assert np.all(abs(probes["s_z"][late] - 0.075 - 0.024) < 0.026)
    assert np.ptp(probes["s_x"][late]) < 0.002


def test_a_no_slip_solid_drags_the_liquid_round(slosh):
    drum = "shape = 'cylinder', from = [0.5, -1, 0.2], to = [0.5, 1, 0.2], radius = 0.2, container = true"
    settings = {
        "solid": f"[{{{drum}, motion = {{kind = 'steady', spin = [0, 90, 0]}}}}]",
        "tank.periodic": ["y"],
    }
    settings |= {
        "run.gravity": [0, 0, 0],
        "fluid.viscosity": 0.02,
        "tank.walls": "no-slip",
        "run.duration": 1,
    }
    end = slosh.run(POOL, settings).snapshot()
    arm = (end["position"] - [0.5, 0, 0.2]) * [1, 0, 1]
    assert np.cross(arm, end["velocity"])[:, 1].sum() / np.sum(arm**2) == pytest.approx(np.pi / 2, rel=0.05)


def test_an_open_mesh_holds_what_starts_in_it(slosh):
    slosh.write("cup.obj", CUP)
    cup = "shape = 'mesh', file = 'cup.obj', scale = [0.5, 0.2, 0.5], translate = [0.2, 0.05, 0.1]"
    position = slosh.run(POOL, {"solid": f"[{{{cup}, container = true}}]"}).snapshot()["position"]
    assert len(position) == 10 * 4 * 6
    assert np.all((position > [0.2, 0.05, 0.1]) & (position < [0.7, 0.25, 0.42]))


def test_a_submerged_inlet_raises_the_level_by_its_flow(slosh):
    inlet = "[{center = [0, 0.15, 0.15], radius = 0.08, velocity = [0.5, 0, 0], stop = 1.5}]"
    run = slosh.run(POOL, {"emitter": inlet, "run.duration": 2, "fluid.spacing": 0.025})
    volume = np.pi * 0.08**2 * 0.5 * 1.5
    assert run.table()["particles_in"][-1] * 0.025**3 == pytest.approx(volume, rel=0.02)
    assert 2 * run.snapshot()["position"][:, 2].mean() == pytest.approx(0.4 + volume / 0.3, abs=0.01)
    pump_work = 1000 * 9.81 * 0.25 * volume  # which goes into raising the level, and not into jolts
    assert run.table()["kinetic_energy"].max() < pump_work / 2


def test_each_of_many_emitters_and_drains_does_its_part(slosh):
    places = np.arange(0.1, 1, 0.15)
    spouts = [
        f"{{center = [{x}, 0.15, 0.7], radius = 0.03, velocity = [0, 0, -1], stop = 0.2}}" for x in places
    ]
    drains = [f"{{shape = 'sphere', center = [{x}, 0.15, 0.55], radius = 0.07}}" for x in places]
    stats = slosh.run(POOL, {"emitter": f"[{','.join(spouts)}]", "drain": f"[{','.join(drains)}]"}).table()
    assert stats["particles_out"][-1] == stats["particles_in"][-1] >= 4 * len(places)


def test_a_heavy_block_that_slams_into_a_film_does_not_blow_it_up(slosh):
    block = "[{shape = 'box', min = [0.3, 0.05, 1], max = [0.7, 0.25, 1.3], density = 8000}]"
    film = {"fluid.fill[0].max": [1, 0.3, 0.08], "fluid.spacing": 0.02, "tank.max": [1, 0.3, 1.5]}
    stats = slosh.run(POOL, film | {"solid": block, "run.duration": 0.6}).table()
    assert stats["kinetic_energy"].max() < 8000 * 0.4 * 0.2 * 0.3 * 9.81  # what the block's fall sets free


def test_a_count_sets_the_spacing(slosh):
    scene = POOL.replace("spacing = 0.05, ", "").replace("0.4]}", "0.4], count = 960}")
    run = slosh.run(scene, {}, "--steps", 1)
    assert run.summary["particles"] == 960
    assert tomllib.loads((run.folder / "scene.toml").read_text())["fluid"]["spacing"] == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"solid": "[{shape = 'box', min = [0, 0, 0], max = [1, 1, 1]}]"}, "container = true"),
        ({"solid": "[{shape = 'mesh', file = 'cup.obj', scale = 1000}]"}, "scale = 0.001"),
        ({"fluid.fill": "[{shape = 'mesh', file = 'cup.obj'}]"}, "the mesh is open"),
        ({"tank.motion": "{kind = 'table', file = 'short.csv'}"}, "too short"),
        ({"emitter": "[{center = [0, 0.15, 0.5], radius = 0.1, velocity = [-1, 0, 0]}]"}, "face away"),
        ({"probe": "[{kind = 'force', on = 'nothing'}]"}, '"nothing" is not one of'),
    ],
)
def test_bad_input_is_named(slosh, settings, words):
    slosh.write("cup.obj", CUP)
    slosh.write("short.csv", "t,x\n0,0\n0.1,0.1\n")
    assert words in slosh.refusal("run", slosh.write("scene.toml", POOL), *as_options(settings))


@pytest.mark.parametrize("degrees", [5, 10, 20])
@pytest.mark.parametrize("is_default", [False, True], ids=["plain", "default"])
def test_a_column_that_falls_into_a_wedge_gains_no_energy(slosh, degrees, is_default):
    slope = np.tan(np.radians(degrees / 2))
    sides = [f"{{shape = 'plane', point = [0.5, 0, 0.1], normal = [{x}, 0, {slope}]}}" for x in (1, -1)]
    settings = {
        "solid": f"[{', '.join(sides)}]",
        "tank": "{min = [0, 0, 0], max = [1, 0.15, 3], periodic = ['y']}",
        "fluid": "{spacing = 0.025, fill = [{shape = 'box', min = [0.4, 0, 1.7], max = [0.6, 0.15, 2.7]}]}",
        "run.duration": 1,
        "output.probe_interval": 0,
        "solver.stress_correction": str(is_default).lower(),
    }
    stats = slosh.run(POOL, settings).table()
    energy = stats["kinetic_energy"] + stats["potential_energy"]
    # What comes back after the impact was stored in the liquid's compression.
    assert np.max(energy - np.minimum.accumulate(energy)) < 0.1 * energy[0]
    assert energy.max() / energy[0] - 1 < 0.001
