"""The thresholds of adaptive reuse in the bundled scenes, by the name that a release gave them."""

from boundedmind.sampling.scenes import ade20k
from boundedmind.sampling.world import DIVERGENCES

THRESHOLDS = {measure: ade20k().threshold(measure) for measure in DIVERGENCES}
