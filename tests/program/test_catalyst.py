"""Catalyst scripts and the live link, with a real ParaView. Each start of it checks several things."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from harness import (
    DAM_BREAK,
    ENDLESS,
    MPIRUN,
    PROGRAM,
    ROOT,
    SMALL,
    Run,
    as_options,
    assert_same_records,
    environment,
    needs,
    rank_pids,
    wait_for,
)

HERE = Path(__file__).parent / "paraview"
BUNDLED = ROOT / "jobs/catalyst"
PLUGIN = Path(PROGRAM).with_name("libslosh_paraview.so")
needs_plugin = pytest.mark.skipif(not PLUGIN.exists(), reason="slosh was built without ParaView")
PARAVIEW_PYTHON = os.environ.get("PARAVIEW_PYTHON", "/usr/bin/python3")
PICTURES = ("speed", "pressure", "density_error", "slice")
BALL = {"solid": '[{shape = "sphere", center = [3, 0.5, 0.5], radius = 0.25}]'}
ONE_NODE = {"OMPI_MCA_btl": "^tcp"}  # or Open MPI 5 may complain of the network, on stderr

FAILS_ON_ONE_RANK = """
import sys
from paraview import catalyst, servermanager, simple
simple.CreateExtractor("VTP", simple.TrivialProducer(registrationName="particles"))
options = catalyst.Options()
options.ExtractsOutputDirectory = "until_it_fails"
def catalyst_execute(info):
    if info.timestep == 2 and servermanager.vtkProcessModule.GetProcessModule().GetPartitionId() == 1:
        sys.exit("no more")
"""


def scripts(*paths):
    return [word for path in paths for word in ("--catalyst", path)]


def seen(folder, step):
    """What witness.py saved on each rank."""
    return [np.load(path) for path in sorted(folder.glob(f"seen_{step}_*.npz"))]


@needs_plugin
def test_scripts_see_each_ranks_own_particles_and_one_that_fails_costs_nothing(slosh):
    failing = slosh.write("failing.py", FAILS_ON_ONE_RANK)
    given = scripts(failing, HERE / "exported.py", BUNDLED / "surface.py", HERE / "witness.py")
    run = slosh.run(DAM_BREAK, SMALL | BALL, "--steps", 9, *given, ranks=2, env=ONE_NODE | {"DISPLAY": None})
    assert_same_records(run, slosh.run(DAM_BREAK, SMALL | BALL, "--steps", 9))

    (message,) = run.stderr.splitlines()
    assert "failing.py failed at step 2" in message
    assert "SystemExit: no more (failing.py, line 9)" in message
    assert len(list((slosh.folder / "until_it_fails").glob("*.pvtp"))) == 2
    exported = sorted(path.name for path in (slosh.folder / "datasets").glob("*.pvtu"))
    assert exported == [f"particles_{step:06}.pvtu" for step in (0, 4, 8)]
    assert len(list((slosh.folder / "datasets").glob("*.vtpd"))) == 2
    assert len(list(slosh.folder.glob("seen_*"))) == 2 * 4

    parts, snapshot = seen(slosh.folder, 9), run.snapshot()
    assert all(300 < len(part["particles.id"]) < 700 and part["time"] == snapshot["time"] for part in parts)
    order = np.argsort(np.concatenate([part["particles.id"] for part in parts]))
    for name in ("id", "position", "velocity", "density", "pressure"):
        assert np.array_equal(
            np.concatenate([part[f"particles.{name}"] for part in parts])[order], snapshot[name]
        )
    ball = np.concatenate([part["solids.position"] for part in parts])
    assert len(ball) > 100
    assert np.linalg.norm(ball - [3, 0.5, 0.5], axis=1) == pytest.approx(0.25)

    # Volumes about two far-apart points agree only for a surface without holes.
    triangles = np.concatenate([part["surface.position"][part["surface.triangles"]] for part in parts])
    volumes = [np.linalg.det(triangles.astype(float) - origin).sum() / 6 for origin in (0, 50)]
    assert volumes[0] == pytest.approx(volumes[1], abs=1e-4)
    assert 0.9 < abs(volumes[0]) < 1  # smoothing rounds the edges of a cubic metre
    assert list((run.folder / "catalyst").glob("surface_*.pvtp"))


@pytest.fixture
def display(request):
    """Its parameter, if any, is more options for the server."""
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", *getattr(request, "param", [])],
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


def assert_pictures_show_the_liquid(folder, count):
    image = pytest.importorskip("PIL.Image")
    for name in PICTURES:
        paths = sorted(folder.glob(f"{name}_*.png"))
        assert len(paths) == count, name
        pixels = np.asarray(image.open(paths[-1]).convert("HSV"))[:, :640]
        hues = pixels[pixels[..., 1] > 60][:, 0]
        assert len(hues) > 5000, name
        if name == "density_error":  # blue where neighbours are lacking, and grey at rest density
            assert 140 < np.median(hues) < 175
            assert np.count_nonzero((pixels[..., 1] < 60) & (pixels[..., 2] < 215)) > 15000
        else:
            assert np.ptp(np.percentile(hues, [2, 98])) > 40, name


def points_in(folder):
    """Of the pieces of one of VTK's parallel XML files."""
    return sum(
        int(re.search(rb'NumberOfPoints="(\d+)"', piece.read_bytes())[1]) for piece in folder.iterdir()
    )


@needs_plugin
@needs("Xvfb")
def test_bundled_scripts_draw_across_ranks(slosh, display):
    settings = SMALL | BALL | {"output.frame_interval": 0.19}
    given = scripts(*(BUNDLED / f"{name}.py" for name in PICTURES))
    run = slosh.run(DAM_BREAK, settings, *given, ranks=2, env=ONE_NODE | {"DISPLAY": display})
    assert run.stderr == ""
    assert points_in(run.folder / "catalyst/slice_000000") == 200
    assert_pictures_show_the_liquid(run.folder / "catalyst", 2)


def paraview_has(module):
    command = [PARAVIEW_PYTHON, "-c", f"import {module}"]
    return shutil.which(PARAVIEW_PYTHON) and subprocess.run(command, capture_output=True).returncode == 0


@needs("Xvfb")
@pytest.mark.parametrize("display", [["-noreset"]], indirect=True, ids=["noreset"])
def test_bundled_scripts_take_partitioned_data_and_keep_to_multiples_of_the_interval(tmp_path, display):
    if not paraview_has("paraview.modules.vtkPVInSitu"):
        pytest.skip(f"needs ParaView's modules in {PARAVIEW_PYTHON}")
    launcher = [MPIRUN, "-np", "2"] if paraview_has("vtkmodules.vtkParallelMPI4Py") else []
    given = [BUNDLED / f"{name}.py" for name in (*PICTURES, "surface")]
    result = subprocess.run(
        [*launcher, PARAVIEW_PYTHON, "-B", HERE / "partitioned.py", tmp_path, *given],
        env=environment(ONE_NODE | {"DISPLAY": display}),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    # ParaView logs a script's errors and goes on. A build without Conduit says so at every call.
    assert [line for line in result.stderr.splitlines() if "IOCatalystConduit" not in line] == []

    folder = tmp_path / "catalyst"
    steps = {name: [] for name in (*PICTURES, "surface")}
    for path in sorted([*folder.glob("*.png"), *folder.glob("*.pvtp")]):
        name, step = path.stem.rsplit("_", 1)
        steps[name].append(int(step))
    assert steps == {name: [0, 11, 21] for name in steps}
    assert points_in(folder / "slice_000021") == 200
    assert points_in(folder / "surface_000021") > 500
    assert_pictures_show_the_liquid(folder, 3)


@needs_plugin
@pytest.mark.parametrize(
    ("script", "ranks", "cause"),
    [
        ("import no_such_module", 2, "No module named 'no_such_module' (script.py, line 1)"),
        ("from paraview import simple\nsimple.CreateRenderView()", 1, "DISPLAY is not set"),
    ],
)
def test_a_script_that_cannot_start_is_named_and_leaves_no_run(slosh, script, ranks, cause):
    arguments = [
        "run",
        DAM_BREAK,
        "-o",
        "run",
        *as_options(SMALL),
        *scripts(slosh.write("script.py", script)),
    ]
    assert cause in slosh.refusal(*arguments, ranks=ranks, env={"DISPLAY": None}, timeout=120)
    assert not (slosh.folder / "run").exists()


def test_wrong_options_are_named(slosh):
    arguments = ["run", DAM_BREAK, "-o", "run", *as_options(SMALL)]
    assert "no file missing.py" in slosh.refusal(*arguments, "--catalyst", "missing.py")
    for address in ("localhost", "localhost:0", ":22222", 'a":22222', "localhost:22222x"):
        assert "HOST:PORT" in slosh.refusal(*arguments, "--live", address)
    assert not (slosh.folder / "run").exists()


def test_a_missing_paraview_is_named(slosh):
    alone = slosh.folder / "slosh"
    alone.write_bytes(Path(PROGRAM).read_bytes())
    alone.chmod(0o700)
    command = [alone, "run", DAM_BREAK, *as_options(SMALL), *scripts(HERE / "exported.py")]
    result = subprocess.run(command, cwd=slosh.folder, env=environment(), capture_output=True, text=True)
    assert result.returncode == 2
    assert "need ParaView" in result.stderr or "libcatalyst-paraview.so" in result.stderr


class Client:
    """client.py in pvpython."""

    def __init__(self, process):
        self.process = process
        assert self.answer() == "listening"

    def answer(self):
        return json.loads(next(line for line in self.process.stdout if line.startswith("answer "))[7:])

    def __call__(self, expression):
        print(expression, file=self.process.stdin, flush=True)
        return self.answer()


@contextmanager
def client_on(port):
    command = ["pvpython", HERE / "client.py", str(port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Client(process)
        finally:
            process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@needs_plugin
@needs("pvpython")
def test_a_client_watches_steers_pauses_and_vanishes(slosh):
    port, run, log = free_port(), Run(slosh.folder / "run"), slosh.folder / "log"
    settings = ENDLESS | {"output.snapshot_interval": 0, "output.probe_interval": 0, "output.live_timeout": 3}
    arguments = ["run", DAM_BREAK, "-o", run.folder, *as_options(settings), "--live", f"127.0.0.1:{port}"]
    quiet = slosh.write("quiet.py", "from paraview import catalyst\noptions = catalyst.Options()")

    def wait_for_log(text, count=1):
        wait_for(lambda: log.read_text().count(text) >= count, seconds=100)

    def progress():
        return (run.folder / "stats.csv").stat().st_size

    def goes_on():
        before = progress()
        return wait_for(lambda: progress() > before)

    with (
        log.open("w") as output,
        slosh.start(*arguments, *scripts(quiet), ranks=2, stdout=output, stderr=output) as process,
    ):
        with client_on(port) as client:
            wait_for(lambda: client("connected()"), seconds=180)
            wait_for(lambda: client("points('particles')") == client("points('sample')") == 1000)
            client("steer(gravity_x=1.25, viscosity=-1)")
            wait_for_log("viscosity stays as it was")
            client("pause()")
            wait_for_log("has paused")
            paused_at = progress()
            client("steer(time_step=0.002)")
            wait_for_log("Steered time_step")
            assert progress() == paused_at
            client("pause(False)")
            assert goes_on()

            client.process.send_signal(signal.SIGSTOP)  # as silent as a laptop that sleeps
            wait_for_log("has ended")
            assert goes_on()

        with client_on(port) as client:
            wait_for(lambda: client("connected()"), seconds=180)
            client("pause()")
            wait_for_log("has paused", 2)
            os.kill(rank_pids(process)[1], signal.SIGTERM)
            assert process.wait(timeout=60) == 75

    changes = run.table("steering.csv")
    assert list(changes["gravity_x"]) == [1.25, 1.25]
    assert list(changes["viscosity"]) == [1e-6, 1e-6]
    assert changes["time_step"][1] == 0.002
    last_step = run.summary["steps"] + 3
    slosh.run(DAM_BREAK, settings, "--resume", "--steps", last_step, folder="run")
    assert np.diff(run.table()["time"][int(changes["step"][1]) :]) == pytest.approx(0.002)
    assert len(run.table("steering.csv")["step"]) == 2
