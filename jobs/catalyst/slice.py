"""The particles of a slab across the middle of y, as data and as pictures coloured by speed."""

import sys
from pathlib import Path
from typing import Any

from paraview import simple

sys.path.insert(0, str(Path(__file__).parent))
from slosh_pipelines import Pipeline

pipeline = Pipeline()
options = pipeline.options

half_width = pipeline.run.spacing or (pipeline.high[1] - pipeline.low[1]) / 100
slab = pipeline.particles
for side in (-1, 1):
    slab = simple.Clip(Input=slab, ClipType="Plane", Invert=1)
    slab.ClipType.Origin = [0, pipeline.center[1] + side * half_width, 0]
    slab.ClipType.Normal = [0, side, 0]

# Catalyst 2 gives partitions, which this writer does not take.
pipeline.save("VTU", simple.MergeBlocks(Input=slab, MergePoints=0), "slice_{timestep:06d}.pvtu")
colors = pipeline.draw("slice", slab, "velocity", "speed", direction=(0, -1, 0))


def catalyst_execute(info: Any) -> None:
    pipeline.schedule_next(info)
    colors.grow(info)
