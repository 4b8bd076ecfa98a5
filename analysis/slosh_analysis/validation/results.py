"""Findings as text, JSON and Markdown."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ..tables import markdown_table
from .case import Finding, Settings, Trial, Variant

RESULT_FILE = "validation.json"


def _quantity(value: float, unit: str) -> str:
    number = 100 * value if unit == "%" else value
    text = f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
    return f"{text}%" if unit == "%" else f"{text} {unit}".strip()


def _limit(finding: Finding) -> str:
    if finding.limit is None:
        return ""
    start = "" if finding.least is None else f"{_quantity(finding.least, finding.unit)} to "
    return start + _quantity(finding.limit, finding.unit)


def trial_text(trial: Trial) -> str:
    verdict = "pass" if trial.passed else "MISS"
    lines = [f"{verdict}  {trial.name} (resolution {trial.resolution:g}, {trial.seconds:.1f} s)"]
    for finding in trial.findings:
        limit = _limit(finding) and f"limit {_limit(finding)}"
        mark = "" if finding.passed else "MISS"
        lines.append(f"{mark:>8}  {finding.name:<52}{_quantity(finding.value, finding.unit):>16}  {limit}")
    if trial.error:
        lines.append(f"   ERROR  {trial.error}")
    return "\n".join(line.rstrip() for line in lines)


def _trial_record(trial: Trial) -> dict[str, Any]:
    return {
        "case": trial.case.name,
        "variant": trial.variant,
        "resolution": trial.resolution,
        "passed": trial.passed,
        "error": trial.error,
        "seconds": round(trial.seconds, 2),
        "findings": [
            asdict(f) | {"value": f.value if math.isfinite(f.value) else None, "passed": f.passed}
            for f in trial.findings
        ],
    }


def markdown(trials: Sequence[Trial]) -> str:
    """A row for each figure and a column for each variant. Misses are bold."""
    variants = [v for v in Variant if any(trial.variant == v for trial in trials)]
    rows: dict[tuple[str, str, str], dict[Variant, str]] = {}
    for trial in trials:
        for finding in trial.findings:
            text = _quantity(finding.value, finding.unit)
            row = rows.setdefault((trial.case.name, finding.name, _limit(finding)), {})
            row[trial.variant] = text if finding.passed else f"**{text}**"
        if trial.error:
            rows.setdefault((trial.case.name, "reaches its end", ""), {})[trial.variant] = "**no**"
    table = [["Case", "Figure", "Limit", *variants]]
    for (case, *figure), row in rows.items():
        named = any(line[0] == f"`{case}`" for line in table)
        table.append(["" if named else f"`{case}`", *figure, *(row.get(v, "") for v in variants)])
    return markdown_table(table)


def write_results(trials: Sequence[Trial], settings: Settings, complete: bool) -> None:
    record = {
        "passed": complete and all(trial.passed for trial in trials),
        "complete": complete,
        "command": [*settings.program.launcher, str(settings.program.path)],
        "overrides": list(settings.overrides),
        "trials": [_trial_record(trial) for trial in trials],
    }
    (settings.folder / RESULT_FILE).write_text(json.dumps(record, indent=1) + "\n")
    (settings.folder / "validation.md").write_text(markdown(trials))
