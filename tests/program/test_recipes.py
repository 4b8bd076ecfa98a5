"""Follows the recipes under "Adding things" in docs/architecture.md, in a copy of the sources.

A recipe may touch only the files that its paragraph names. New files come from the folder `recipes`.
"""

import json
import math
import os
import re
import shutil
import subprocess
from pathlib import Path

import harness
import numpy as np
import pytest
from harness import DAM_BREAK, ROOT, SMALL, assert_same_bits, needs, on_gpu, sanitized
from PIL import Image

pytestmark = needs("cmake", "ninja")

PAGE = (ROOT / "docs/architecture.md").read_text().partition("## Adding things")[2]
PARAGRAPHS = dict(re.findall(r"\*\*An? (\w+)\.\*\*(.*?)\n\n", PAGE, re.DOTALL))
CACHE = Path(harness.PROGRAM).parent / "CMakeCache.txt"


class Recipe:
    def __init__(self, tree, name):
        self.tree = tree
        self.named = {Path(word).name for word in re.findall(r"`([^`]+)`", PARAGRAPHS[name])}

    def add(self, path):
        shutil.copy(ROOT / "tests/program/recipes" / Path(path).name, self.tree / path)

    def insert(self, path, text, before):
        file = self.tree / path
        assert file.name in self.named, f"the recipe does not mention {file.name}"
        assert before in file.read_text(), f"{path} no longer has '{before}'"
        file.write_text(file.read_text().replace(before, text + before, 1))


def add_field(recipe):
    field = 'Field<float> exposure = fields.persistent<float>("exposure");\n'
    recipe.insert("src/fluid/liquid.hpp", field, "Field<Vec3f> velocity =")
    recipe.insert("src/fluid/fluid_scene.hpp", '"exposure", ', '"velocity", "density"')
    collect = 'if (name == "exposure") return owned.collect(name, liquid.exposure);\n'
    recipe.insert("src/fluid/fluid_model.cpp", collect, 'if (name == "pressure")')


def add_force(recipe):
    recipe.add("src/fluid/forces/attraction.hpp")
    recipe.add("src/fluid/forces/attraction.cpp")
    recipe.insert("src/fluid/CMakeLists.txt", "forces/attraction.cpp ", "forces/published_forces.cpp")
    recipe.insert("src/fluid/liquid_stepper.cpp", '#include "fluid/forces/attraction.hpp"\n', "#include")
    recipe.insert(
        "src/fluid/liquid_stepper.cpp", "apply_attraction(liquid_, plan);\n", "velocity_constraint_.apply("
    )
    recipe.insert("src/fluid/solver_settings.hpp", "double attraction = 0;\n", "double vorticity")
    key = 'solver.attraction = section.number("attraction", not_negative, 0);\n'
    recipe.insert("src/fluid/solver_settings.cpp", key, "solver.vorticity =")


def add_probe(recipe):
    recipe.insert("src/probes/probe.hpp", "speed, ", "force, torque")
    recipe.insert("src/probes/probe.cpp", '"speed", ', '"force", "torque"')
    recipe.insert("src/probes/probe.cpp", "kind == ProbeKind::speed || ", "kind == ProbeKind::level ||")
    value = "if (probe.kind == ProbeKind::speed) return {norm(sample.velocity)};\n"
    recipe.insert("src/probes/sampling.cpp", value, "if (probe.kind == ProbeKind::pressure)")


def add_shape(recipe):
    """An upright capsule: all within `half_size.x` of the z axis between `-half_size.y` and `half_size.y`."""
    recipe.insert("src/geometry/primitive.hpp", "capsule, ", "mesh };")
    distance = """if (kind == ShapeKind::capsule) {
      const Vec3d away{p.x, p.y, p.z - lesser(greater(p.z, -half_size.y), half_size.y)};
      return {norm(away) > 0 ? away / norm(away) : Vec3d{1, 0, 0}, norm(away) - half_size.x};
    }
    """
    recipe.insert("src/geometry/primitive.hpp", distance, "if (kind == ShapeKind::plane) return")
    factory = """static Shape capsule(const Vec3d& center, double radius, double length) {
      const Vec3d reach{radius, radius, radius + length / 2};
      return {{ShapeKind::capsule, {radius, length / 2, 0}}, {{}, center}, {center - reach, center + reach}};
    }
    """
    recipe.insert("src/geometry/shape.hpp", factory, "static Shape of(")
    volume = """if (kind() == ShapeKind::capsule)
      return std::numbers::pi * half.x * half.x * (2 * half.y + 4 * half.x / 3);
    """
    recipe.insert("src/geometry/shape.cpp", volume, "if (kind() == ShapeKind::box)")
    recipe.insert("src/geometry/read_shape.cpp", '"capsule", ', '"mesh"}')
    keys = """case ShapeKind::capsule:
      return Shape::capsule(section.vector("center"), section.number("radius", positive),
                            section.number("length", positive));
    """
    recipe.insert("src/geometry/read_shape.cpp", keys, "case ShapeKind::plane:")
    triangles = """case ShapeKind::capsule: {
      Surface surface = sphere_surface(half.x);
      for (Vec3d& vertex : surface.vertices) vertex.z += vertex.z > 0 ? half.y : -half.y;
      return surface;
    }
    """
    recipe.insert("src/geometry/tessellate.cpp", triangles, "case ShapeKind::plane:")
    ray = """if (primitive.kind == ShapeKind::capsule) {
      Span parts[3];
      parts[0].clip({origin.x, origin.y, 0}, {direction.x, direction.y, 0}, half.x);
      parts[0].clip(origin.z, direction.z, -half.y, half.y);
      parts[1].clip(origin - Vec3d{0, 0, half.y}, direction, half.x);
      parts[2].clip(origin + Vec3d{0, 0, half.y}, direction, half.x);
      inside = {HUGE_VAL, -HUGE_VAL};
      for (const Span& part : parts) {
        if (!part.empty()) inside = {lesser(inside.from, part.from), greater(inside.to, part.to)};
      }
    } else """
    recipe.insert("src/render/solid_instance.hpp", ray, "if (primitive.kind == ShapeKind::plane)")


def add_output(recipe):
    recipe.add("src/app/outputs/count_output.cpp")
    recipe.insert("src/app/CMakeLists.txt", "outputs/count_output.cpp ", "outputs/frame_output.cpp")
    maker = "std::unique_ptr<Output> make_count_output(const OutputContext& context);\n"
    recipe.insert("src/app/outputs/output.hpp", maker, "std::unique_ptr<Output> make_frame_output")
    recipe.insert("src/app/outputs/outputs.cpp", 'add("counts", make_count_output);\n', 'add("frames"')


def add_benchmark(recipe):
    recipe.add("src/app/bench/cases/two_steps.cpp")


RECIPES = {
    "field": add_field,
    "force": add_force,
    "probe": add_probe,
    "shape": add_shape,
    "output": add_output,
    "benchmark": add_benchmark,
}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """The build folder of a slosh with all the additions. Not optimised, which saves time."""
    if not CACHE.exists() or on_gpu() or sanitized():
        pytest.skip("needs the program's build folder, for CPUs and without sanitizers")
    tree = tmp_path_factory.mktemp("sources")
    shutil.copy(ROOT / "CMakeLists.txt", tree)
    shutil.copy(ROOT / "LICENSE", tree)
    for folder in ("cmake", "domains", "io", "jobs", "src"):
        shutil.copytree(ROOT / folder, tree / folder)
    for name, follow in RECIPES.items():
        follow(Recipe(tree, name))

    kokkos = re.search(r"^Kokkos_DIR:\w+=(.*)", CACHE.read_text(), re.MULTILINE)[1]
    options = [f"Kokkos_DIR={kokkos}", "CMAKE_BUILD_TYPE=None", "SLOSH_PARAVIEW=OFF"]
    options += ["CMAKE_UNITY_BUILD=ON", "CMAKE_UNITY_BUILD_BATCH_SIZE=0"]
    jobs = os.environ.get("JOBS", str(len(os.sched_getaffinity(0))))
    for command in (
        ["cmake", "-G", "Ninja", "-B", "build", *(f"-D{option}" for option in options)],
        ["cmake", "--build", "build", "--target", "slosh", "--parallel", jobs],
    ):
        result = subprocess.run(command, cwd=tree, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
    return tree / "build"


@pytest.fixture
def extended(slosh, build, monkeypatch):
    monkeypatch.setattr(harness, "PROGRAM", str(build / "slosh"))
    return slosh


def test_every_recipe_is_followed():
    assert PARAGRAPHS.keys() == RECIPES.keys()


def test_only_the_files_under_fused_may_fuse(build):
    units = json.loads((build / "compile_commands.json").read_text())
    rounds = {
        re.search(r"/(\w+)\.dir/", unit["file"])[1]: "-ffp-contract=off" in unit["command"]
        for unit in units
        if "/slosh_fluid.dir/" in unit["file"] or "/slosh_fluid_fused.dir/" in unit["file"]
    }
    assert rounds == {"slosh_fluid": True, "slosh_fluid_fused": False}


def test_a_field_a_force_and_an_output_hold_across_ranks_and_a_restart(extended):
    settings = SMALL | {"output.fields": ["velocity", "exposure"], "solver.attraction": 5}
    whole = extended.run(DAM_BREAK, settings, "--steps", 6)
    extended.run(DAM_BREAK, settings, "--resume", "--steps", 3, folder="parts", ranks=3)
    parts = extended.run(DAM_BREAK, settings, "--resume", "--steps", 6, folder="parts", ranks=2)
    assert_same_bits(parts.snapshot(), whole.snapshot())
    assert np.all(whole.snapshot()["exposure"] > whole.snapshot(0)["exposure"])

    assert (parts.folder / "counts.csv").read_text() == (whole.folder / "counts.csv").read_text()
    assert whole.table("counts.csv")["particles"].tolist() == [1000] * 7

    without = extended.run(DAM_BREAK, settings | {"solver.attraction": 0}, "--steps", 6)
    assert whole.snapshot()["position"][:, 0].max() < without.snapshot()["position"][:, 0].max()


def test_a_probe_gets_its_column(extended):
    probes = ", ".join(
        f"{{name = '{kind}', kind = '{kind}', at = [0.9, 0.5, 0.2]}}" for kind in ("speed", "velocity")
    )
    table = extended.run(DAM_BREAK, SMALL | {"probe": f"[{probes}]"}).table("probes.csv")
    assert table["speed"][-1] > 0.5
    assert table["speed"] == pytest.approx(
        np.linalg.norm([table[f"velocity_{axis}"] for axis in "xyz"], axis=0)
    )


def test_a_shape_serves_fills_solids_and_pictures(extended):
    tank = """
    run = { duration = 1 }
    tank = { min = [0, 0, 0], max = [1, 1, 1] }
    output = { frame_interval = 1 }
    picture = { width = 160, height = 120, labels = false }
    """
    capsule = 'shape = "capsule", center = [0.5, 0.5, 0.5], radius = 0.25, length = 0.3'
    volume = math.pi * 0.25**2 * (0.3 + 4 / 3 * 0.25)

    def distance(points):
        offsets = points - 0.5
        offsets[:, 2] -= offsets[:, 2].clip(-0.15, 0.15)
        return np.linalg.norm(offsets, axis=1) - 0.25

    filled = extended.run(f"{tank}fluid = {{ spacing = 0.05, fill = [{{ {capsule} }}] }}", None, "--steps", 1)
    assert distance(filled.snapshot(0)["position"]).max() < 0
    assert filled.summary["particles"] * 0.05**3 == pytest.approx(volume, rel=0.05)

    def pool_round(solid):
        pool = 'fluid = { spacing = 0.1, fill = [{ shape = "box", min = [0, 0, 0], max = [1, 1, 0.4] }] }'
        return extended.run(f"{tank}{pool}\nsolid = [{{ {solid}, density = 500 }}]", None, "--steps", 1)

    def body_pixels(run):
        red, _, blue = np.asarray(Image.open(min(run.folder.glob("frames/*.png"))), dtype=int).T
        return np.count_nonzero(red > blue + 60)  # free bodies are orange

    afloat = pool_round(capsule)
    assert distance(afloat.snapshot()["position"]).min() > 0
    inner = pool_round('shape = "sphere", center = [0.5, 0.5, 0.5], radius = 0.25')
    outer = pool_round('shape = "cylinder", from = [0.5, 0.5, 0.1], to = [0.5, 0.5, 0.9], radius = 0.25')
    assert body_pixels(inner) < body_pixels(afloat) < body_pixels(outer)


def test_a_benchmark_is_found_by_its_file_name(extended):
    extended("bench", "two_steps", "--json", "bench.json")
    report = json.loads((extended.folder / "bench.json").read_text())
    assert report["benchmarks"] == {"two_steps": [{"particles": 1000, "steps": 2}]}
