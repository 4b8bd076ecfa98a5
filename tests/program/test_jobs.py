"""The scripts in jobs/."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import (
    DAM_BREAK,
    ENDLESS,
    PROGRAM,
    ROOT,
    Run,
    as_options,
    assert_same_bits,
    environment,
    needs,
    on_gpu,
    wait_for,
)
from slurm_cluster import running_slurm

needs_slurm = needs("slurmctld", "slurmd", "munged")


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    if os.geteuid() != 0 or on_gpu():
        pytest.skip("needs root, to start Slurm, and a build for CPUs")
    with running_slurm(tmp_path_factory.mktemp("slurm")) as cluster:
        yield cluster


def submit(slurm, slosh, kind, scene, *options):
    script = ROOT / f"jobs/slurm_{kind}.sbatch"
    shape = ("--ntasks=2", "--cpus-per-task=1")
    return slurm("sbatch", "--parsable", *shape, script, scene, "a run", *options, cwd=slosh.folder)


def wait_for_start(slosh, job, count):
    log = slosh.folder / f"slurm-{job}.out"
    wait_for(lambda: log.exists() and log.read_text().count(" particles at step ") == count)


@needs_slurm
def test_slurm_signal_preemption_requeue_and_finish(slosh, slurm):
    scene = slosh.write("tank.toml", DAM_BREAK.read_text().replace("duration = 1.0", "duration = 1e4"))
    settings = {"fluid.spacing": 0.1, "output.snapshot_interval": 0, "output.probe_interval": 0.1}
    job = submit(slurm, slosh, "cpu", scene, *as_options(settings))
    run = Run(slosh.folder / "a run")

    wait_for_start(slosh, job, 1)
    slurm("scancel", "--signal=USR1", job)  # as --signal does before the time limit
    slurm.wait_for(job, "PENDING")
    first = run.summary
    assert (first["status"], first["ranks"]) == ("signal", 2)

    slurm.release(job)
    wait_for_start(slosh, job, 2)
    slurm("scontrol", "requeue", job)  # as pre-emption does
    slurm.wait_for(job, "PENDING")
    assert (run.summary["status"], run.summary["first_step"]) == ("signal", first["steps"])

    slosh.write("tank.toml", scene.read_text().replace("1e4", str(run.summary["time"] + 0.1)))
    slurm.release(job)
    slurm.wait_for(job, "COMPLETED")
    unbroken = slosh.run(scene, settings)
    assert_same_bits(run.snapshot(), unbroken.snapshot())
    assert (run.folder / "stats.csv").read_text() == (unbroken.folder / "stats.csv").read_text()


@needs_slurm
def test_slurm_gpu_script_requeues_on_a_signal_but_not_on_a_stop_file(slosh, slurm):
    job = submit(slurm, slosh, "gpu", DAM_BREAK, *as_options(ENDLESS))
    wait_for_start(slosh, job, 1)
    slurm("scancel", "--signal=USR1", job)
    slurm.wait_for(job, "PENDING")
    (slosh.folder / "a run/STOP").touch()
    slurm.release(job)
    slurm.wait_for(job, "FAILED")
    assert Run(slosh.folder / "a run").summary["status"] == "stop file"


def study(slosh, *arguments, env=None, status=0, folder="study"):
    folder = slosh.folder / folder
    small = ("--steps", "3", "--set", "fluid.spacing=0.125", "-o", folder)
    command = [sys.executable, ROOT / "jobs/scaling", arguments[0], DAM_BREAK, *arguments[1:], *small]
    env = env or environment({"SLOSH": PROGRAM})
    result = subprocess.run(command, cwd=slosh.folder, env=env, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return [Run(folder / name) for name in json.loads((folder / "study.json").read_text())["runs"]]


def test_names_in_a_study_stay_text(slosh):
    assert_names_stay_text(slosh)


@needs_slurm
def test_names_in_a_submitted_study_stay_text(slosh, slurm):
    assert_names_stay_text(slosh, "--submit", "cpu", env=slurm.env)


def assert_names_stay_text(slosh, *options, env=None):
    """A name that a shell, Slurm or a spreadsheet would act on, for a folder, a solid and a probe."""
    name = "=$(touch ran) `touch ran`; 'é' %j \"a\", b"
    solid = f"{{name = {json.dumps(name)}, shape = 'sphere', center = [3, 0.5, 0.5], radius = 0.25}}"
    probe = f"{{name = {json.dumps(name)}, on = {json.dumps(name)}, kind = 'position'}}"
    settings = as_options({"solid": solid, "probe": probe})
    (run,) = study(slosh, "strong", "--ranks", "1", *settings, *options, env=env, folder=name)
    wait_for((run.folder / "summary.json").exists)
    assert list(run.table("probes.csv")) == ["time", *(f"'{name}_{axis}" for axis in "xyz")]
    assert not list(slosh.folder.rglob("ran"))


def test_a_weak_study_grows_with_the_cores(slosh):
    runs = study(slosh, "weak", "--ranks", "1,8")
    assert [(run.summary["ranks"], run.summary["particles"]) for run in runs] == [(1, 512), (8, 4096)]
    study(slosh, "weak", "--ranks", "1", status=2)  # its folder is taken


@needs_slurm
def test_a_strong_study_is_submitted(slosh, slurm):
    runs = study(slosh, "strong", "--ranks", "2", "--threads", "1,2", "--submit", "cpu", env=slurm.env)
    wait_for(lambda: not slurm("squeue", "--noheader"), pause=0.2)
    figures = [[run.summary[key] for key in ("ranks", "threads", "particles", "steps")] for run in runs]
    assert figures == [[2, 1, 512, 3], [2, 2, 512, 3]]


def test_the_pbs_script_submits_itself_until_the_run_has_finished(slosh):
    script = (ROOT / "jobs/pbs.sh").read_text().replace("walltime=03:55:00", "walltime=0")
    slosh.write("pbs.sh", script)
    slosh.write("nodes", "localhost\nlocalhost\n")
    slosh.write("qsub", '#!/bin/sh\necho "$@" >> submitted\n').chmod(0o755)
    slosh.write("tank.toml", DAM_BREAK.read_text().replace("spacing = 0.02", "spacing = 0.1"))
    job = {
        "PBS_O_WORKDIR": str(slosh.folder),
        "PBS_O_PATH": f"{slosh.folder}:{Path(PROGRAM).parent}",
        "PBS_NODEFILE": str(slosh.folder / "nodes"),
        "OMP_NUM_THREADS": "1",
        "SCENE": "tank.toml",
        "DIR": "run",
    }

    def start():
        return subprocess.run(["bash", slosh.folder / "pbs.sh"], env=environment(job), timeout=120).returncode

    assert start() == 75
    slosh.write("pbs.sh", script.replace("walltime=0 ", "walltime=10 "))
    assert start() == 0
    assert (slosh.folder / "submitted").read_text() == "-v SCENE,DIR pbs.sh\n"
    summary = Run(slosh.folder / "run").summary
    assert (summary["status"], summary["ranks"]) == ("finished", 2)
