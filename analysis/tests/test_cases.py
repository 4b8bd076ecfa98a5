"""Every validation case at its coarse resolution, inside the same bands as at the full one."""

import pytest
from slosh_analysis.validation.case import Settings
from slosh_analysis.validation.cases import all_cases
from slosh_analysis.validation.results import trial_text
from slosh_analysis.validation.runner import conduct

# The figures that docs/validation.md lists under "What falls short". All others must hold.
OVER_THE_BOX = {f"{name}: rms speed after 1 s over that in the box" for name in ("slope", "V", "mesh")}
KNOWN_MISSES = {
    "martin-moyce": {"front at T = 1.2"},
    "calm-solids": OVER_THE_BOX,
    "kleefsman": {"arrival at P1", "peak at P1"},
    "piston-wave": {"height one wavelength away"},
}
# Resolutions beside the coarse one, and what misses there.
STIRRING = {f"{name}: highest rms speed, of sqrt(gH)" for name in ("slope", "mesh")}
OTHER_SIZES = {
    ("calm-solids", 0.4): OVER_THE_BOX | STIRRING,
    ("kleefsman", 0.35): set(),
    ("piston-wave", 0.22): {"height one wavelength away"},
    ("piston-wave", 0.5): set(),
}


def check(name, settings, known_misses):
    (trial,) = conduct([all_cases()[name]], settings)
    missed = {finding.name for finding in trial.findings if not finding.passed}
    assert trial.error is None, trial_text(trial)
    assert trial.findings
    assert missed <= known_misses, trial_text(trial)
    trial.panels.save(settings.folder / "plot.png")
    if missed:
        pytest.xfail(f"misses {', '.join(sorted(missed))}")


@pytest.mark.parametrize("name", all_cases())
def test_coarse_case(name, program, tmp_path):
    check(name, Settings(program, tmp_path, resolution=None), KNOWN_MISSES.get(name, set()))


@pytest.mark.parametrize(("name", "resolution"), OTHER_SIZES)
def test_case_at_another_size(name, resolution, program, tmp_path):
    check(name, Settings(program, tmp_path, resolution=resolution), OTHER_SIZES[name, resolution])
