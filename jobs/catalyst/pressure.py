"""Pictures of the particles, coloured by pressure."""

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent))
from slosh_pipelines import Pipeline

pipeline = Pipeline()
options = pipeline.options
pipeline.require_liquid()
colors = pipeline.draw("pressure", pipeline.particles, "pressure", "pressure (Pa)")


def catalyst_execute(info: Any) -> None:
    pipeline.schedule_next(info)
    colors.grow(info)
