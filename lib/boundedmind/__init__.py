"""Executable papers on how people reason with bounded resources.

The models are a few plain files, which need only NumPy, SciPy and pandas:

syllogisms
    `task`, `logic`, `phm` (the Probability Heuristics Model), `table`, `variants`, `theory` and
    `study`.
sampling
    `scenes`, `queries`, `metropolis` (the sampler), `chains`, `reuse`, `world`, `networks` and
    `settings`.

To use them on data, start with `fit`, `compare`, `report`, `plan_study` or `judge`. Each name is
imported when it is first used, so that starting up stays quick.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
