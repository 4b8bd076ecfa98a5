import h5py
import numpy as np
import pytest
from fake_run import particles, write_run
from slosh_analysis import InputError, Run


def test_fields_come_in_the_order_of_ids(tmp_path):
    run = Run(write_run(tmp_path, {0: range(50), 0.5: range(50)}))
    assert run.times.tolist() == [0, 0.5]
    snapshot = run.at(0.4)
    assert (snapshot.time, snapshot.count) == (0.5, 50)
    assert sorted(snapshot.fields) == ["id", "position", "pressure", "velocity"]
    for name, values in particles(range(50), 0.5).items():
        np.testing.assert_array_equal(snapshot[name], values)


def test_history_follows_particles_that_come_and_go(tmp_path):
    far = 2**60 + 1
    run = Run(write_run(tmp_path, {0: [1, 2], 1: [2, 3], 2: [], 3: [far]}))
    nan = np.nan
    np.testing.assert_array_equal(run.history("pressure")[:3, :3], [[1, 2, nan], [nan, 3, 4], [nan] * 3])
    np.testing.assert_array_equal(run.history("pressure", ids=[3, 2])[1], [4, 3])
    assert np.isnan(run.history("pressure", ids=far - 1)).all()
    assert run.history("position").shape == (4, 4, 3)


def test_a_live_run_shows_what_is_complete(tmp_path):
    stats = tmp_path / "stats.csv"
    stats.write_text("time,st")
    run = Run(tmp_path)
    assert (run.stats, run.probes, run.summary, run.snapshots) == ({}, {}, {}, [])
    stats.write_text("time,step\n")
    assert run.stats["step"].size == 0
    stats.write_text("time,step\n0,0\n0.5,12\n0.75,1")
    assert run.stats["step"].tolist() == [0, 12]
    write_run(tmp_path, {0: [1]})
    (tmp_path / "snapshots/snapshot_000001.hdf.partial").write_text("half")
    assert run.times.tolist() == [0]


def test_snapshots_moved_away_are_left_out(tmp_path):
    run = Run(write_run(tmp_path, {0: [1], 1: [1]}))
    run.snapshots[0].path.unlink()
    assert run.times.tolist() == [1]


def test_probes_keep_the_names_of_the_scene(tmp_path):
    (tmp_path / "probes.csv").write_text('time,"a,""b""",\'=c,höhe\n0,1,nan,3\n', encoding="utf-8")
    assert list(Run(write_run(tmp_path, {})).probes) == ["time", 'a,"b"', "=c", "höhe"]


def test_faults_are_named(tmp_path):
    with pytest.raises(InputError, match="holds no run"):
        Run(tmp_path)
    run = Run(write_run(tmp_path, {0: [1]}))
    with pytest.raises(KeyError, match="it has position, id"):
        run.at(0)["colour"]
    with h5py.File(run.at(0).path, "a") as file:
        file["format_version"] = [2]
    with pytest.raises(InputError, match="format version is 2"):
        run.at(0)["id"]
    run.at(0).path.write_text("damaged")
    with pytest.raises(InputError, match=r"cannot read .*snapshot_000000"):
        run.at(0)["id"]
    (tmp_path / "summary.json").write_text("{")
    with pytest.raises(InputError, match=r"summary\.json is damaged"):
        _ = run.summary


def test_peaks_are_read_by_probe(tmp_path):
    (tmp_path / "stats.csv").touch()
    assert Run(tmp_path).peaks == {}
    (tmp_path / "peaks.csv").write_text('probe,max,time_of_max\nf_x,2.5,0.1\n"\'=p, low",7,0\n')
    assert Run(tmp_path).peaks == {
        "f_x": {"max": 2.5, "time_of_max": 0.1},
        "=p, low": {"max": 7, "time_of_max": 0},
    }
