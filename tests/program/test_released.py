"""Runs that releases have written stay usable. tests/released holds them, and tests their stored state."""

import shutil

import h5py
import numpy as np
import pytest
from harness import ROOT, Run, assert_same_bits

SCENES = sorted((ROOT / "tests/released").glob("*/*.toml"))


@pytest.fixture(params=SCENES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def scene(request):
    return request.param


@pytest.fixture
def run(slosh, scene):
    return Run(shutil.copytree(scene.with_suffix(""), slosh.folder / "run"))


@pytest.mark.parametrize("resolved", [False, True], ids=["the user's scene", "the run's scene"])
def test_a_run_goes_on_from_where_it_stood(slosh, scene, run, resolved):
    released = Run(scene.with_suffix(""))
    slosh.run(run.folder / "scene.toml" if resolved else scene, None, "--resume", "--steps", 31, folder="run")
    assert (run.summary["first_step"], run.summary["steps"]) == (30, 31)
    for path in released.folder.glob("*.csv"):
        kept = path.read_text().splitlines()[:-1]  # the last row may lie between the regular times
        assert (run.folder / path.name).read_text().splitlines()[: len(kept)] == kept
        assert run.table(path.name)["time"][-1] == run.summary["time"]

    before, after = released.snapshot(), run.snapshot()
    assert_same_bits(run.snapshot(0), before)
    _, old, new = np.intersect1d(before["id"], after["id"], return_indices=True)
    assert len(old) >= 0.95 * len(before["id"])
    flown = before["velocity"][old] * (after["time"] - before["time"])
    missed = after["position"][new] - before["position"][old] - flown
    assert np.linalg.norm(missed) < 0.5 * np.linalg.norm(flown)


def test_a_snapshot_is_drawn_and_starts_a_run(slosh, scene, run):
    slosh("render", run.folder, "--set", "picture.width=64", "--set", "picture.height=48")
    assert (run.folder / "frames/snapshot_000000.png").exists()
    table = "nbody = {time_step = 1, " if scene.stem == "bodies" else "fluid = {spacing = 0.1, "
    text = "run = {duration = 1, gravity = [0, 0, 0]}\n" + table
    start = slosh.run(
        text + "fill = {file = 'run/snapshots/snapshot_000000.hdf'}}", None, "--steps", 0
    ).snapshot()
    assert (start["id"] == run.snapshot()["id"]).all()
    np.testing.assert_allclose(start["position"], run.snapshot()["position"], atol=1e-12)


def test_a_newer_checkpoint_is_refused_and_kept(slosh, scene, run):
    shutil.copy(run.folder / "checkpoint.h5", run.folder / "checkpoint.previous.h5")
    with h5py.File(run.folder / "checkpoint.h5", "w") as file:
        file["format_version"] = [3]  # which may have changed all else
    message = slosh.refusal("run", scene, "-o", run.folder, "--resume", ranks=2)
    assert "checkpoint.h5: its format version is 3" in message
    assert not (run.folder / "checkpoint.damaged.h5").exists()


def test_a_newer_snapshot_is_refused(slosh, small_run):
    run = Run(shutil.copytree(small_run.folder, slosh.folder / "run"))
    with h5py.File(run.folder / run.series[0]["name"], "r+") as file:
        assert file["format_version"][0] == 1
        file["format_version"][0] = 2
    assert "snapshot_000000.hdf: its format version is 2" in slosh.refusal("render", run.folder)
