"""Bad input gives one message, exit status 2, and no folder."""

import re

import pytest
from harness import DAM_BREAK, SMALL, Run, as_options

SCENE = """\
[run]
duration = 0.1
[tank]
min = [0, 0, 0]
max = [4, 1, 2]
[fluid]
spacing = 0.1
[[fluid.fill]]
shape = "box"
min = [0, 0, 0.0]
max = [1, 1, 1]
[output]
snapshot_interval = 0.05
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("[tank]", "[tank", r":3: "),
        ("spacing =", "spaceing =", r":7: fluid.spaceing: .*did you mean 'spacing'"),
        ("snapshot_interval", "snapshot_intervall", r":13: output.snapshot_intervall: .*'snapshot_interval'"),
        ("duration = 0.1", 'duration = "long"', r":2: run.duration: expected a number"),
        ("duration = 0.1", "duration = inf", r":2: run.duration: must be finite"),
        ("spacing = 0.1", "spacing = nan", r":7: fluid.spacing: must be finite"),
        ("spacing = 0.1", "spacing = -0.1", r":7: fluid.spacing: must be .*not -0.1"),
        ("0.0]\nmax = [1, 1, 1]", "5]\nmax = [1, 1, 6]", r":\d+: fluid.fill\[0\].*tank"),
        ("snapshot_interval = 0.05", 'fields = ["presure"]', r':13: output.fields: .*"pressure"'),
        ("[output]", "velocity = [1e60, 0, 0]\n[output]", r":6: fluid: .*no usable time step"),
        (
            "[output]",
            "[[solid]]\nshape = 'sphere'\ncenter = [2, 0, 0]\nradius = 1e9\nmass = 1\n[output]",
            r":16: solid.0..mass: .* as large as the tank",
        ),
        ("snapshot_interval = 0.05", 'mpi_hints = ["fast"]', r":13: output.mpi_hints: "),
        (
            "spacing = 0.1",
            "spacing = 0.0001",
            r":7: fluid.spacing: 1,000,000,000,000 particles .* TB of .*memory",
        ),
    ],
)
def test_a_bad_scene_is_named_by_file_line_and_key(slosh, old, new, expected):
    slosh.write("bad.toml", SCENE.replace(old, new))
    assert re.search("bad.toml" + expected, slosh.refusal("run", "bad.toml", "-o", "out", ranks=2))
    assert re.search("bad.toml" + expected, slosh.refusal("check", "bad.toml"))
    assert not (slosh.folder / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["run", "absent.toml"], "absent.toml: No such file"),
        (["run"], "scene is required"),
        (["walk"], "walk"),
        (["run", DAM_BREAK, "--steps", "-1"], "--steps"),
        (["run", DAM_BREAK, "--walltime", "90s"], "HH:MM:SS"),
        (["run", DAM_BREAK, "--set", "fluid.spacng=1"], "--set fluid.spacng: unknown key"),
        (["run", DAM_BREAK, "--set", "fluid.spacing"], "KEY=VALUE"),
        (["bench", "fastest"], "no benchmark 'fastest'"),
    ],
)
def test_a_bad_command_line(slosh, arguments, expected):
    assert expected in slosh.refusal(*arguments, ranks=2)


def test_an_existing_run_is_never_overwritten(slosh):
    run = slosh.run(DAM_BREAK, SMALL, "--steps", 1)
    before = run.contents()
    assert "already holds a run" in slosh.refusal("run", DAM_BREAK, "-o", run.folder, ranks=2)
    assert run.contents() == before


def test_a_users_own_scene_is_never_overwritten(slosh):
    scene = slosh.write("scene.toml", SCENE)
    assert "'scene.toml'" in slosh.refusal("run", scene, "-o", ".", "--resume")
    assert scene.read_text() == SCENE


@pytest.mark.parametrize("name", ["stats.csv", "probes.csv", "steering.csv", "summary.json"])
def test_a_users_own_file_is_never_overwritten(slosh, name):
    mine = slosh.write(name, "mine")
    assert f"'{name}'" in slosh.refusal("run", DAM_BREAK, "-o", ".")
    assert mine.read_text() == "mine"


def test_a_run_that_turns_non_finite_says_when_and_where(slosh):
    wild = SMALL | {"solver.vorticity": 1e38}
    message = slosh.refusal("run", DAM_BREAK, "-o", "out", *as_options(wild), ranks=2, status=1)
    assert re.search(r"non-finite at t = [\d.]+ s, step \d+: particle \d+ at \(", message)
    assert Run(slosh.folder / "out").snapshot(0)["time"] == 0
