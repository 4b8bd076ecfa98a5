"""The Catalyst 2 adaptor, with the real libcatalyst: its reference implementation, and tests/catalyst's."""

import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import DAM_BREAK, PROGRAM, SMALL, Run, as_options

IMPLEMENTATIONS = Path(PROGRAM).parent / "tests/catalyst"
pytestmark = pytest.mark.skipif(
    not (IMPLEMENTATIONS / "libcatalyst-verifier.so").exists(), reason="slosh was built without libcatalyst"
)
VERIFIER = {"CATALYST_IMPLEMENTATION_NAME": "verifier", "CATALYST_IMPLEMENTATION_PATHS": IMPLEMENTATIONS}
BALL = {"solid": '[{shape = "sphere", center = [3, 0.5, 0.5], radius = 0.25}]'}


def given(slosh, name):
    return json.loads((slosh.folder / f"{name}.json").read_text())["catalyst"]


def as_array(values):
    return (
        np.stack([values[axis] for axis in "xyz"], axis=1) if isinstance(values, dict) else np.array(values)
    )


def test_channels_follow_the_blueprint_and_hold_the_particles(slosh):
    script = slosh.write("script.py", "")
    run = slosh.run(DAM_BREAK, SMALL | BALL, "--steps", 3, "--catalyst", script, ranks=2, env=VERIFIER)
    assert run.stderr == ""
    start = given(slosh, "initialize_1")["scripts"]["script0"]
    assert start["filename"] == str(script)
    assert "--spacing=0.1" in start["args"]
    assert given(slosh, "finalize_1") == given(slosh, "execute_3_1")

    calls, snapshot = [given(slosh, f"execute_3_{rank}") for rank in range(2)], run.snapshot()
    assert calls[0]["state"]["time"] == pytest.approx(snapshot["time"])
    meshes = [call["channels"]["particles"]["data"] for call in calls]
    order = np.argsort(np.concatenate([mesh["fields"]["id"]["values"] for mesh in meshes]))
    positions = np.concatenate([as_array(mesh["coordsets"]["coords"]["values"]) for mesh in meshes])
    assert positions[order] == pytest.approx(snapshot["position"])
    for name in ("id", "velocity", "density", "pressure"):
        values = np.concatenate([as_array(mesh["fields"][name]["values"]) for mesh in meshes])
        assert values[order] == pytest.approx(snapshot[name])

    solids = calls[0]["channels"]["solids"]["data"]
    corners = solids["topologies"]["mesh"]["elements"]["connectivity"]
    triangles = as_array(solids["coordsets"]["coords"]["values"])[corners].reshape(-1, 3, 3)
    assert np.linalg.det(triangles).sum() / 6 == pytest.approx(4 / 3 * np.pi * 0.25**3, rel=0.02)


def run_live(slosh, version, fault):
    """Into a relative folder, with a script beside the live link's. The stand-in opens no connection."""
    options = ["--steps", 8, "--live", "127.0.0.1:22222", "--catalyst", slosh.write("script.py", "")]
    acting = {"VERIFIER_VERSION": version, "VERIFIER_FAULT": fault}
    result = slosh(
        "run", DAM_BREAK, "-o", "run", *as_options(SMALL), *options, ranks=2, env=VERIFIER | acting
    )
    run = Run(slosh.folder / "run")
    run.stderr = result.stderr
    assert run.summary["steps"] == 8
    return run


def last_visit(slosh):
    return given(slosh, "finalize_1")["state"]["timestep"]


@pytest.mark.parametrize("version", [511, 512, 513, 600, 601])
def test_each_paraview_steers_the_run_though_a_script_has_failed(slosh, version):
    run = run_live(slosh, version, "script")
    start = given(slosh, "initialize_0")
    assert '"127.0.0.1:22222"' in (slosh.folder / start["scripts"]["script1"]["filename"]).read_text()
    definition = ElementTree.parse(slosh.folder / start["proxies"]["proxy0"]["filename"])
    assert definition.find(".//*[@name='gravity_z']").get("default_values") == "-9.81"

    changes = run.table("steering.csv")
    assert (list(changes["step"]), list(changes["gravity_x"])) == ([2], [1.5])
    assert last_visit(slosh) == 8
    if version >= 513:
        (message,) = run.stderr.splitlines()
        assert "script failed at step 1" in message
    else:
        assert run.stderr == ""


@pytest.mark.parametrize(("fault", "step"), [("node", 5), ("script_on_root", 1)])
def test_a_failure_on_one_rank_ends_the_visits_and_not_the_run(slosh, fault, step):
    (message,) = run_live(slosh, 601, fault).stderr.splitlines()
    assert f"Catalyst 2 failed at step {step}" in message
    assert last_visit(slosh) == step


def test_the_visits_end_with_the_only_script(slosh):
    script = slosh.write("script.py", "")
    failing = VERIFIER | {"VERIFIER_FAULT": "script"}
    run = slosh.run(DAM_BREAK, SMALL, "--steps", 3, "--catalyst", script, ranks=2, env=failing)
    assert "Catalyst 2 failed at step 1" in run.stderr
    assert (last_visit(slosh), run.summary["steps"]) == (1, 3)


def test_steering_that_has_no_effect_is_reported_once(slosh):
    (message,) = run_live(slosh, 601, "results").stderr.splitlines()
    assert "steering has no effect" in message
    assert last_visit(slosh) == 8


def test_the_reference_implementation_is_called_at_the_interval(slosh):
    dumps = slosh.folder / "dumps"
    dumps.mkdir()
    stub = {"CATALYST_IMPLEMENTATION_NAME": "stub", "CATALYST_DATA_DUMP_DIRECTORY": dumps}
    settings = SMALL | {"output.catalyst_interval": 0.1}
    assert slosh.run(DAM_BREAK, settings, "--catalyst", slosh.write("script.py", ""), env=stub).stderr == ""
    calls = sorted(path.name.split("_")[0] for path in dumps.glob("*_json"))
    assert calls == ["execute", "execute", "execute", "finalize", "initialize"]


def test_a_missing_implementation_is_named(slosh):
    arguments = ["run", DAM_BREAK, *as_options(SMALL), "--catalyst", slosh.write("script.py", "")]
    message = slosh.refusal(*arguments, ranks=2, env={"CATALYST_IMPLEMENTATION_NAME": "absent"})
    assert "libcatalyst-absent.so" in message
