"""Pictures of the particles, coloured by speed."""

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent))
from slosh_pipelines import Pipeline

pipeline = Pipeline()
options = pipeline.options
colors = pipeline.draw(
    "speed", pipeline.particles, "velocity", "speed (m/s)" if pipeline.run.spacing else "speed"
)


def catalyst_execute(info: Any) -> None:
    pipeline.schedule_next(info)
    colors.grow(info)
