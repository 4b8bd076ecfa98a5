"""Every validation case at its coarse resolution, inside the same bands as at the full one."""

import pytest
from slosh_analysis.validation.case import Settings
from slosh_analysis.validation.cases import all_cases
from slosh_analysis.validation.results import trial_text
from slosh_analysis.validation.runner import conduct

# The figures that docs/validation.md lists under "What falls short". All others must hold.
KNOWN_MISSES = {
    "martin-moyce": {"front at T = 1.2"},
    "towed-sphere": {"drag as that of a steady wake, shallow", "drag as that of a steady wake, deep"},
}


@pytest.mark.parametrize("name", all_cases())
def test_coarse_case(name, program, tmp_path):
    (trial,) = conduct([all_cases()[name]], Settings(program, tmp_path, resolution=None))
    missed = {finding.name for finding in trial.findings if not finding.passed}
    assert trial.error is None, trial_text(trial)
    assert trial.findings
    assert missed <= KNOWN_MISSES.get(name, set()), trial_text(trial)
    trial.panels.save(tmp_path / "plot.png")
    if missed:
        pytest.xfail(f"misses {', '.join(sorted(missed))}")
