"""What must hold for any scene, tried on seeded random ones. SLOSH_SEEDS=100 tries more of them."""

import os

import h5py
import numpy as np
import pytest
from harness import assert_same_bits, scene_text

SPACING = 0.06


class RandomScene:
    """A small tank, anywhere in space, with a random choice of everything that a tank can hold."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.low = self.random.uniform(-3, 3, 3)
        self.size = self.random.uniform([1.0, 0.55, 0.9], [1.4, 0.7, 1.1])
        self.tank = {"min": self.low, "max": self.low + self.size, "walls": self.pick("slip", "no-slip")}
        self.tank["periodic"] = self.pick([], [], ["y"])
        self.tank["open"] = self.pick([], [], ["z+"], ["x-"])
        if self.chance(0.3):
            self.tank["motion"] = self.sway([0.05, 0.02, 0.02], 4)

        pool = {"shape": "box", "min": self.low, "max": self.within([0.5, 1, 0.3], [1, 1, 0.45])}
        drop = self.shape(self.within([0.2, 0.4, 0.6], [0.8, 0.6, 0.7]))
        drop["velocity"] = self.random.uniform(-2, 2, 3)
        self.solids = [self.solid(x) for x in (0.3, 0.7) if self.chance(0.75)]
        self.tables = {
            "run": {"duration": 0.5},
            "tank": self.tank,
            "fluid": {"spacing": SPACING, "viscosity": self.pick(1e-6, 1e-2), "fill": [pool, drop]},
            "solid": self.solids,
            "output": {"snapshot_interval": 0.05, "probe_interval": 0},
        }
        if self.chance(0.5):
            jet = self.random.uniform([-0.5, -0.5, -3], [0.5, 0.5, -1])
            opening = self.within([0.3, 0.45, 0.85], [0.7, 0.55, 0.85])
            self.tables["emitter"] = [{"center": opening, "radius": 0.08, "velocity": jet, "start": 0.05}]
        if self.chance(0.25):
            self.tables["drain"] = [{"shape": "sphere", "center": self.within(0, [1, 1, 0]), "radius": 0.15}]

    def text(self):
        return scene_text(self.tables)

    def chance(self, share):
        return self.random.random() < share

    def pick(self, *options):
        return options[self.random.integers(len(options))]

    def within(self, least, most):
        """A point between these shares of the tank."""
        return self.low + self.size * self.random.uniform(least, most, 3)

    def sway(self, metres, degrees):
        shift, turn = self.random.uniform(-1, 1, (2, 3))
        period = self.random.uniform(0.6, 1.2)
        return {"kind": "sine", "translate": shift * metres, "rotate": turn * degrees, "period": period}

    def shape(self, center):
        half = self.random.uniform(0.06, 0.11, 3)
        along = half * self.random.choice([-0.7, 0.7], 3)
        return self.pick(
            {"shape": "sphere", "center": center, "radius": half.max()},
            {"shape": "box", "min": center - half, "max": center + half},
            {"shape": "cylinder", "from": center - along, "to": center + along, "radius": half[0]},
        )

    def solid(self, x):
        motion = {"motion": self.sway(0.06, 25)}
        floating = {"density": self.random.uniform(300, 2000), "velocity": self.random.uniform(-1, 1, 3)}
        return self.shape(self.within([x, 0.45, 0.25], [x, 0.55, 0.45])) | self.pick({}, motion, floating)

    def may_lose_particles(self):
        return bool(self.tank["open"]) or "drain" in self.tables


def undo(pose, points):
    """Takes `points` back through a pose: a quaternion (w, x, y, z), then a shift."""
    axis, points = -pose[1:4], points - pose[4:]
    return points + 2 * np.cross(axis, np.cross(axis, points) + pose[0] * points)


def depth_in(shape, points):
    """Positive for points inside."""
    if shape["shape"] == "sphere":
        return shape["radius"] - np.linalg.norm(points - shape["center"], axis=1)
    if shape["shape"] == "box":
        return np.minimum(points - shape["min"], shape["max"] - points).min(axis=1)
    length = np.linalg.norm(shape["to"] - shape["from"])
    axis, offset = (shape["to"] - shape["from"]) / length, points - shape["from"]
    across = np.linalg.norm(np.cross(offset, axis), axis=1)
    return np.minimum(shape["radius"] - across, np.minimum(offset @ axis, length - offset @ axis))


def assert_nothing_is_lost(scene, run):
    stats = run.table()
    assert all(np.isfinite(column).all() for column in stats.values())
    assert (
        stats["particles"] == stats["particles"][0] + stats["particles_in"] - stats["particles_out"]
    ).all()
    assert scene.may_lose_particles() or stats["particles_out"][-1] == 0

    present, gone = set(), set()
    for index in range(len(run.series)):
        snapshot = run.snapshot(index)
        assert all(np.isfinite(array).all() for array in snapshot.values())
        ids = set(snapshot["id"])
        row = np.argmin(abs(stats["time"] - snapshot["time"]))
        assert len(ids) == len(snapshot["id"]) == stats["particles"][row]
        assert not ids & gone, "a particle came back"
        gone |= present - ids
        present = ids
    assert len(gone) <= stats["particles_out"][-1]


def assert_nothing_is_inside_a_solid(scene, run):
    for index, entry in enumerate(run.series):
        with h5py.File(run.folder / entry["name"]) as file:
            tank_pose, *poses = file["VTKHDF/FieldData/poses"][:].reshape(-1, 7)
        points = undo(tank_pose, run.snapshot(index)["position"])

        # A particle may cross an open face in its last step.
        closed = np.array([[f"{axis}{side}" not in scene.tank["open"] for axis in "xyz"] for side in "-+"])
        outside = np.array([scene.tank["min"] - points.min(axis=0), points.max(axis=0) - scene.tank["max"]])
        assert outside[closed].max() < 1e-9, f"outside the tank at t = {entry['time']}"

        shifts = np.outer([-1, 0, 1] if scene.tank["periodic"] else [0], [0, scene.size[1], 0])
        for solid, pose in zip(scene.solids, poses, strict=True):
            depth = max(depth_in(solid, undo(pose, points + shift)).max() for shift in shifts)
            assert depth < 1e-4 * SPACING, f"inside a {solid['shape']} at t = {entry['time']}"


@pytest.mark.parametrize("seed", range(int(os.environ.get("SLOSH_SEEDS", 10))))
def test_a_random_scene(slosh, seed):
    scene = RandomScene(seed)
    print(scene.text())  # shown if the test fails
    whole = slosh.run(scene.text())
    assert_nothing_is_lost(scene, whole)
    assert_nothing_is_inside_a_solid(scene, whole)

    stop = scene.random.integers(whole.summary["steps"] // 3, whole.summary["steps"])
    slosh.run(scene.text(), None, "--steps", stop, folder="broken", ranks=3)
    resumed = slosh.run(scene.text(), None, "--resume", folder="broken")
    assert (resumed.folder / "stats.csv").read_text() == (whole.folder / "stats.csv").read_text()
    assert_same_bits(resumed.snapshot(), whole.snapshot())
