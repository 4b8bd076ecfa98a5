"""Hulls, thin bodies and fills in the real program, and what `slosh check` says of them."""

import json
import re

import pytest
from harness import as_options, assert_same_bits

SLAB = """
run.duration = 1.5
tank = {min = [0, 0, 0], max = [0.6, 0.125, 0.5], periodic = ["y"]}
fluid = {spacing = 0.025, fill = [{shape = "box", min = [0, 0, 0], max = [0.6, 0.125, 0.3]}]}
output = {snapshot_interval = 0, probe_interval = 0}
probe = [{name = "at", kind = "position", on = "b"}, {name = "F", kind = "force", on = "b"}]
"""
HULL = "".join(
    f"v {x} {y} {z}\n" for y in (-0.1, 0.2) for x, z in [(0.2, 0.4), (0.2, 0.2), (0.4, 0.2), (0.4, 0.4)]
)
HULL += "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\n"
BARGE = """
run.duration = 0.01
tank = {min = [0, 0, 0], max = [1, 0.8, 0.8]}
fluid = {spacing = 0.05, fill = [{shape = "box", min = [0, 0, 0], max = [1, 0.8, 0.4]}]}
solid = [
  {name = "barge", shape = "box", min = [0.2, 0.2, 0.3], max = [0.8, 0.6, 0.5], density = 500},
  {name = "gate", shape = "box", min = [0.9, 0, 0.06], max = [1, 0.8, 0.8]},
]
"""


def plate(bottom, thickness, density):
    corners = f"min = [0.2, 0, {bottom}], max = [0.4, 0.125, {bottom + thickness}]"
    return {"solid": f"[{{name = 'b', shape = 'box', {corners}, density = {density}}}]"}


def late_mean(run, name):
    probes = run.table("probes.csv")
    return probes[name][probes["time"] > 1].mean()


def test_a_deckless_hull_bears_the_weight_that_it_displaces(slosh):
    slosh.write("hull.obj", HULL)
    run = slosh.run(SLAB, {"solid": "[{name = 'b', shape = 'mesh', file = 'hull.obj'}]"})
    assert late_mean(run, "F_z") == pytest.approx(9810 * 0.2 * 0.125 * 0.1, rel=0.05)


def test_a_body_wider_than_its_slab_floats_at_its_draught(slosh):
    wide = "[{name = 'b', shape = 'box', min = [0.2, -1, 0.225], max = [0.4, 1, 0.375], density = 500}]"
    assert late_mean(slosh.run(SLAB, {"solid": wide}), "at_z") == pytest.approx(0.3, abs=0.006)


def test_a_thin_steel_plate_sinks_as_a_thick_one_of_its_weight_in_water(slosh):
    thin = late_mean(slosh.run(SLAB, plate(0.199, 0.002, 7800)), "at_z")
    thick = late_mean(slosh.run(SLAB, plate(0.1925, 0.015, 1000 + 6800 * 2 / 15)), "at_z")
    assert thin < 0.18
    assert thin == pytest.approx(thick, abs=0.0125)


def test_a_thin_wooden_plate_floats_on_its_own_weight_with_the_same_bits_across_a_resume(slosh):
    wood = plate(0.31, 0.004, 600) | {"run.duration": 4}
    run = slosh.run(SLAB, wood)
    assert late_mean(run, "at_z") == pytest.approx(0.3, abs=0.006)
    assert late_mean(run, "F_z") == pytest.approx(600 * 9.81 * 0.2 * 0.125 * 0.004, rel=0.05)
    slosh.run(SLAB, wood, "--steps", 60, folder="broken")
    resumed = slosh.run(SLAB, wood, "--resume", folder="broken", ranks=2)
    assert_same_bits(resumed.snapshot(), run.snapshot())
    assert (resumed.folder / "probes.csv").read_text() == (run.folder / "probes.csv").read_text()


@pytest.mark.parametrize(
    ("bottom", "top", "force"),
    [(0.1, 0.45, 9810 * 0.2), (-1, 0.45, 0), (-1, 0.15, -9810 * 0.15)],
    ids=["hanging", "standing", "standing under water"],
)
def test_a_fixed_thin_plate_gets_no_buoyancy_from_its_skin(slosh, bottom, top, force):
    fixed = f"[{{name = 'b', shape = 'box', min = [0.299, -1, {bottom}], max = [0.301, 1, {top}]}}]"
    of_skin = 9810 * 0.013 * 0.125 * 0.2
    run = slosh.run(SLAB, {"solid": fixed})
    assert late_mean(run, "F_z") == pytest.approx(force * 0.002 * 0.125, abs=0.1 * of_skin)


def test_a_submerged_sheet_has_no_buoyancy(slosh):
    slosh.write("sheet.obj", "v .2 -1 .15\nv .4 -1 .15\nv .4 1 .15\nv .2 1 .15\nf 1 2 3 4\n")
    run = slosh.run(SLAB, {"solid": "[{name = 'b', shape = 'mesh', file = 'sheet.obj'}]"})
    assert late_mean(run, "F_z") == pytest.approx(0, abs=0.1)


def test_a_pool_between_two_layers_has_its_weight_and_stays_still(slosh):
    pool = {"fluid.fill[0].max[2]": 0.3125, "probe": "[{name = 'F', kind = 'force', on = 'tank'}]"}
    run = slosh.run(SLAB, pool)
    assert late_mean(run, "F_z") == pytest.approx(-9810 * 0.6 * 0.125 * 0.3125, rel=0.005)
    rms_speed = (2 * run.table()["kinetic_energy"].max() / (1000 * 0.6 * 0.125 * 0.3125)) ** 0.5
    assert rms_speed < 0.002 * (9.81 * 0.3125) ** 0.5


def test_a_fill_over_a_file_with_doubled_rows_stays_still(slosh):
    places = [0.0125 + 0.025 * k for k in range(5)]
    slosh.write(
        "rows.csv", "x,y,z\n" + "".join(f"{x},{y},{z}\n" * 2 for x in places for y in places for z in places)
    )
    fills = "[{shape = 'box', min = [0, 0, 0], max = [0.6, 0.125, 0.2]}, {file = 'rows.csv'}]"
    stats = slosh.run(SLAB, {"fluid.fill": fills, "probe": "[]", "run.duration": 0.3}, ranks=2).table()
    assert stats["particles"][0] == 24 * 5 * 8
    assert stats["max_speed"].max() < 0.1


def test_check_weighs_free_bodies_and_warns_and_run_repeats_the_warnings(slosh):
    scene = slosh.write("barge.toml", BARGE)
    text = slosh("check", scene).stdout
    assert re.search(r"displacement +24 kg, or 0.024 m\^3, at a draught of 0.1 m", text)
    assert re.search(r"metacentric height +0.0833 m in roll, 0.25 m in pitch", text)
    (warning,) = re.findall("Warning: .*", text)
    assert "gap between gate and the tank" in warning
    assert slosh.run(scene, ranks=2).stdout.count(warning) == 1


def test_check_gives_its_report_as_json(slosh):
    scene = slosh.write("barge.toml", BARGE)
    report = json.loads(slosh("check", scene, "--json", "--ranks", 3).stdout)
    assert (report["particles"], report["ranks"]) == (slosh.run(scene).summary["particles"], 3)
    (barge,) = report["bodies"]
    assert (barge["name"], barge["floats"]) == ("barge", True)
    assert (barge["mass"], barge["displacement"], barge["inertia"][1][1]) == pytest.approx((24, 24, 0.8))
    assert barge["center_of_mass"] == pytest.approx([0.5, 0.4, 0.4])
    assert barge["metacentric_height"] == pytest.approx({"roll": 1 / 12, "pitch": 0.25})
    (gap,) = report["warnings"]
    assert (gap["kind"], gap["solids"]) == ("gap", ["gate", "tank"])
    assert gap["width"] == pytest.approx(0.06, rel=1e-3)
    assert "fluid.spacing" in slosh.refusal("check", scene, "--json", *as_options({"fluid.spacing": -1}))


def test_check_lists_its_notices_in_json_too(slosh):
    slosh.write("late.csv", "time,x\n0.001,0\n100,0.01\n")
    late = as_options({"tank.motion": "{kind = 'table', file = 'late.csv'}"})
    scene = slosh.write("barge.toml", BARGE)
    (notice,) = json.loads(slosh("check", scene, "--json", *late).stdout)["notices"]
    assert "first row" in notice
    assert notice in slosh("check", scene, *late).stdout
