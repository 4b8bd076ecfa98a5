"""The records of loads, and a run's folder as a whole."""

import re
import shutil
import tomllib

import numpy as np
import pytest
from harness import as_options, assert_same_records

# A slab of 1.5 kg falls 0.3 m onto the floor.
SLAB = """
run = {duration = 0.5}
tank = {min = [0, 0, 0], max = [0.15, 0.1, 0.5]}
fluid = {spacing = 0.025, fill = [{shape = "box", min = [0, 0, 0.3], max = [0.15, 0.1, 0.4]}]}
probe = [{name = "f", kind = "force", on = "tank"}, {name = "=p, low", kind = "pressure", at = [0.1, 0, 0]}]
"""
SHAKEN = """
run = {duration = 0.4}
tank = {min = [0, 0, 0], max = [0.15, 0.1, 0.1], motion = {kind = "table", file = "sway.csv"}}
fluid = {spacing = 0.025, fill = [{shape = "box", min = [0, 0, 0], max = [0.15, 0.1, 0.1]}]}
probe = [{name = "f", kind = "force", on = "tank"}, {name = "at", kind = "position", on = "tank"}]
"""
THINNED = {"output.probe_interval": 0.1}


def peaks_of(run):
    header, *rows = (run.folder / "peaks.csv").read_text().splitlines()
    assert header == "probe,max,time_of_max,min,time_of_min,mean,rms"
    return {name: [float(cell) for cell in cells] for name, *cells in (row.rsplit(",", 6) for row in rows)}


def impulse(probes, column):
    return np.diff(probes["time"]) @ probes[column][1:]


def sway(end, first=0):
    times = np.arange(0, end + 0.005, 0.01)
    return "time,x\n" + "".join(f"{first + t:.2f},{0.015 * (1 - np.cos(8 * t)):.4f}\n" for t in times)


def test_probes_have_a_row_for_each_step_at_any_duration(slosh):
    run = slosh.run(SLAB, {"run.duration": 5000}, "--steps", 30)
    assert len(run.table("probes.csv")["time"]) == 31


def test_thinned_rows_keep_the_impulse_and_the_peaks(slosh):
    full, thinned = slosh.run(SLAB), slosh.run(SLAB, THINNED, ranks=2)
    every, few = full.table("probes.csv"), thinned.table("probes.csv")
    assert len(few["time"]) == 6
    assert impulse(few, "f_z") == pytest.approx(impulse(every, "f_z"), rel=1e-12)
    assert set(few["'=p, low"]) <= set(every["'=p, low"])

    peaks = peaks_of(thinned)
    assert peaks == peaks_of(full)
    assert list(peaks) == ["f_x", "f_y", "f_z", '"\'=p, low"']
    time, force = every["time"], every["f_z"]
    assert peaks["f_z"][:4] == [force.max(), time[force.argmax()], force.min(), time[force.argmin()]]
    rms = np.sqrt(np.diff(time) @ force[1:] ** 2 / time[-1])
    assert peaks["f_z"][4:] == pytest.approx([impulse(every, "f_z") / time[-1], rms], rel=1e-12)


def test_means_and_peaks_resume_exactly(slosh):
    whole = slosh.run(SLAB, THINNED | {"output.snapshot_interval": 0})
    steps = whole.summary["steps"]
    for arguments in (["--steps", steps // 2], ["--steps", steps - 3], []):
        run = slosh.run(SLAB, THINNED | {"output.snapshot_interval": 0}, "--resume", *arguments, folder="a")
    for name in ("probes.csv", "peaks.csv"):
        assert (run.folder / name).read_text() == (whole.folder / name).read_text()


def test_an_extended_run_keeps_its_intervals_unless_told(slosh):
    def intervals(settings, steps):
        run = slosh.run(SLAB.partition("probe")[0], settings, "--resume", "--steps", steps, folder="a")
        output = tomllib.loads((run.folder / "scene.toml").read_text())["output"]
        return output["snapshot_interval"], output["probe_interval"]

    assert intervals({"run.duration": 8}, 1) == intervals({"run.duration": 800}, 2) == (0.05, 0.005)
    assert intervals({"run.duration": 800, "output.snapshot_interval": 2}, 3) == (2, 0.005)


def test_a_resume_names_the_records_that_are_missing(slosh):
    run = slosh.run(SLAB, None, "--steps", 20)
    lost = run.series[1]["name"]
    (run.folder / lost).unlink()
    (run.folder / "stats.csv").unlink()
    probes = run.folder / "probes.csv"
    probes.write_text("".join(probes.read_text().splitlines(keepends=True)[:6]) + "0.12")

    run = slosh.run(SLAB, None, "--resume", "--steps", 25, folder=run.folder, ranks=2)
    for message in ("21 of the 21 rows", "16 of the 21 rows", "1 of the"):
        assert run.stderr.count(f"slosh: {message}") == 1
    assert all((run.folder / entry["name"]).exists() for entry in run.series)
    assert lost not in [entry["name"] for entry in run.series]

    run = slosh.run(SLAB, None, "--resume", "--steps", 30, folder=run.folder)
    assert "rows" not in run.stderr
    assert list(run.table()["step"]) == list(range(21, 31))
    assert len(run.table("probes.csv")["time"]) == 15


def test_a_resume_with_nothing_to_do_names_them_too(slosh):
    brief = {"run.duration": 0.12, "output.probe_interval": 0.05, "output.frame_interval": 0.05}
    brief |= {"picture.width": 64, "picture.height": 48}
    run = slosh.run(SLAB, brief)
    before = run.contents()
    assert "missing" not in slosh.run(SLAB, brief, "--resume", folder=run.folder).stderr
    assert run.contents().keys() == before.keys()

    for name in ("stats.csv", "peaks.csv", "frames/frame_000001.png", run.series[1]["name"]):
        (run.folder / name).unlink()
    run = slosh.run(SLAB, brief, "--resume", folder=run.folder, ranks=2)
    assert "Nothing to do" in run.stdout
    for message in ("3 of the 3 rows", "1 of the 3 pictures", "1 of the 4 files"):
        assert run.stderr.count(f"slosh: {message}") == 1
    assert [(run.folder / entry["name"]).exists() for entry in run.series] == [True] * 3
    for name in ("probes.csv", "peaks.csv"):
        assert (run.folder / name).read_bytes() == before[run.folder / name]


def test_a_rounded_record_gives_the_load_of_its_motion(slosh):
    slosh.write("sway.csv", sway(1))
    probes = slosh.run(SHAKEN, {"run.duration": 0.9}).table("probes.csv")
    assert abs(probes["f_x"][probes["time"] > 0.25]).max() == pytest.approx(1.5 * 0.015 * 64, rel=0.15)


@pytest.mark.parametrize("first", [0, 0.5], ids=["from 0", "on another clock"])
def test_a_run_is_extended_with_its_table(slosh, first):
    slosh.write("sway.csv", sway(0.4, first))
    run = slosh.run(SHAKEN)
    longer = ("run", "scene.toml", "-o", run.folder, "--resume", "--set", "run.duration=0.8")
    slosh.write("sway.csv", sway(0.8, first).replace("0.0000", "0.0001", 1))
    assert "the contents of tank.motion.file" in slosh.refusal(*longer)

    slosh.write("sway.csv", sway(0.8, first))
    slosh(*longer)
    probes = run.table("probes.csv")
    np.testing.assert_allclose(probes["at_x"] - 0.075, 0.015 * (1 - np.cos(8 * probes["time"])), atol=1.5e-4)
    assert "Nothing to do" in slosh.run(run.folder / "scene.toml", None, "--resume", folder=run.folder).stdout


def test_a_runs_folder_stands_alone(slosh):
    for folder, x in (("left", 0.02), ("right", 0.11)):
        (slosh.folder / folder).mkdir()
        slosh.write(f"{folder}/fin.obj", f"v {x} 0 0\nv {x} 0.1 0\nv {x} 0 0.04\nf 1 2 3\n")
    slosh.write("sway.csv", sway(0.4))
    fins = ", ".join(f"{{shape = 'mesh', file = '{side}/fin.obj'}}" for side in ("left", "right", "left"))
    scene = SHAKEN + f"solid = [{fins}]\noutput.snapshot_interval = 0"
    whole, part = slosh.run(scene), slosh.run(scene, {"run.duration": 0.2})
    copies = {str(path.relative_to(part.folder)) for path in part.folder.glob("inputs/**/*.*")}
    assert copies == {"inputs/sway.csv", "inputs/fin.obj", "inputs/2/fin.obj"}

    for folder in ("left", "right"):
        shutil.rmtree(slosh.folder / folder)
    (slosh.folder / "sway.csv").unlink()
    moved = part.folder.rename(slosh.folder / "elsewhere")
    slosh("render", moved, "--set", "picture.width=32", "--set", "picture.height=32")
    run = slosh.run(moved / "scene.toml", {"run.duration": 0.4}, "--resume", folder=moved)
    assert (run.folder / "probes.csv").read_text() == (whole.folder / "probes.csv").read_text()
    assert_same_records(slosh.run(whole.folder / "scene.toml"), whole)


def test_a_users_own_inputs_are_never_replaced(slosh):
    slosh.write("sway.csv", sway(0.4))
    (slosh.folder / "a/inputs").mkdir(parents=True)
    own = slosh.write("a/inputs/sway.csv", "mine")
    run = slosh.run(SHAKEN, None, "--steps", 1, folder="a")
    assert own.read_text() == "mine"
    assert (run.folder / "inputs/2/sway.csv").read_text() == sway(0.4)


def test_unused_columns_are_named_by_check_and_run(slosh):
    slosh.write("sway.csv", "time,x,Temperature\n0,0,20\n1,0.01,21\n")
    message = "these columns are not used: 'Temperature'"
    assert slosh.run(SHAKEN, None, "--steps", 1, ranks=2).stdout.count(message) == 1
    assert message in slosh("check", "scene.toml").stdout


def test_a_count_cannot_crowd_past_the_memory_or_the_tank(slosh):
    scene = slosh.write("scene.toml", SLAB)
    for count in (1000, 1e6):  # the tank holds 480
        assert "fluid.fill[0].count: the shape holds about 96" in slosh.refusal(
            "check", scene, "--set", f"fluid.fill[0].count={count}"
        )

    def memory(count):
        crowded = {
            "fluid.spacing": 0.001,
            "fluid.fill[0].max": [0.1, 0.1, 0.31],
            "fluid.fill[0].count": count,
        }
        printed = slosh("check", scene, *as_options(crowded), "--ranks", 100).stdout
        return float(re.search(r"memory per rank\s+([\d.]+) MB", printed)[1])

    assert memory(27e5) > 7 * memory(8e5)  # 3.4 times the particles, each with 3.4 times the neighbours
