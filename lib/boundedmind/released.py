"""Import paths of earlier releases, which keep working wherever the code has moved since.

Nothing in the library imports through these paths. To move a public name, add its new module to
the row of its old one. If the old module still exists, end it with
`__getattr__ = moved_from(__name__)`.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

PREFIX = "boundedmind."

# The homes of readers that have had two paths.
POOLED = ("tools.readers.forms.cells", "tools.readers.forms.totals", "tools.readers.forms.pooled")
SHEETS = (
    "tools.readers.headers",
    "tools.readers.sheets",
    "tools.readers.opening",
    "tools.readers.opening.grids",
)
STATEMENTS = ("tools.readers.forms.statements", "syllogisms.statements")
TRIALS = (
    "tools.readers.forms.answers",
    "tools.readers.forms.doubts",
    "tools.readers.forms.remarks",
    "tools.readers.forms.wide",
    "tools.readers.forms.trials",
)

# Each released module, and the modules that now hold its names.
MOVED: dict[str, tuple[str, ...]] = {
    "charts.syllogisms": ("charts.diagram",),
    "claims.sampling": ("claims.experiments",),
    "mcmc": ("syllogisms.bayesian.mcmc",),
    "sampling.accounts": ("sampling.experiments.accounts",),
    "sampling.analysis": ("sampling.experiments.analysis",),
    "sampling.chains": ("sampling.settings",),
    "sampling.effects": ("sampling.experiments.effects",),
    "sampling.experiments": ("sampling.experiments.designs", "sampling.experiments.participants"),
    "sampling.kernel": ("sampling.engine.kernel",),
    "sampling.plain": ("sampling.metropolis",),
    "sampling.recovery": ("sampling.experiments.recovery",),
    "sampling.reuse": ("sampling.engine.bundled_thresholds",),
    "sampling.scenes": ("sampling.engine.scene_fitting", "sampling.world"),
    "syllogisms.bayes": (
        "syllogisms.bayesian.pooled",
        "syllogisms.bayesian.hierarchical",
        "syllogisms.bayesian.labelling",
    ),
    "syllogisms.calibration": ("syllogisms.bayesian.calibration",),
    "syllogisms.comparison": ("syllogisms.prediction.comparison",),
    "syllogisms.conjugate": ("syllogisms.bayesian.conjugate", "syllogisms.bayesian.priors"),
    "syllogisms.contest": ("syllogisms.prediction.entrants", "syllogisms.prediction.scoring"),
    "syllogisms.estimators": ("syllogisms.fitting.estimators",),
    "syllogisms.features": ("syllogisms.prediction.features",),
    "syllogisms.fit": ("syllogisms.fitting.point_estimates", "syllogisms.fitting.result"),
    "syllogisms.habits": ("syllogisms.prediction.habits",),
    "syllogisms.hierarchy": (
        "syllogisms.bayesian.people.implications",
        "syllogisms.bayesian.people.inputs",
        "syllogisms.bayesian.people.checks",
    ),
    "syllogisms.imagining": ("syllogisms.prediction.imagining",),
    "syllogisms.models": ("syllogisms.bayesian.pymc_models",),
    "syllogisms.planning": ("syllogisms.bayesian.people.planning",),
    "syllogisms.populations": (
        "syllogisms.bayesian.people.populations",
        "syllogisms.bayesian.people.integrals",
    ),
    "syllogisms.posterior": ("syllogisms.bayesian.posterior",),
    "syllogisms.predictors": (
        "syllogisms.prediction.predictors",
        "syllogisms.prediction.sequences",
        "syllogisms.prediction.interface",
        "syllogisms.prediction.mixture",
    ),
    "syllogisms.resample": (
        "syllogisms.fitting.holdout",
        "syllogisms.fitting.simulation",
        "syllogisms.fitting.resampling",
        "syllogisms.fitting.ablations",
    ),
    "syllogisms.rivals": ("syllogisms.prediction.rivals",),
    "syllogisms.studies": ("syllogisms.bundled",),
    "syllogisms.tree": (
        "syllogisms.bayesian.tree",
        "syllogisms.bayesian.counting",
        "syllogisms.bayesian.likelihood",
    ),
    "tools.ccobra_adapter": ("tools.ccobra.adapter",),
    "tools.ccobra_files": ("tools.ccobra.benchmark",),
    "tools.cli": (
        "tools.options.shared",
        "tools.options.for_data",
        "tools.options.for_fit",
        "tools.options.for_judge",
    ),
    "tools.comparing": ("tools.commands.compare",),
    "tools.fitting": ("tools.commands.fit",),
    "tools.html.page": ("tools.html.drawing",),
    "tools.html.syllogisms": ("tools.html.findings",),
    "tools.judging": ("tools.commands.judge",),
    "tools.readers.grids": ("tools.readers.opening.grids",),
    "tools.readers.opening": ("tools.readers.opening.frames",),
    "tools.readers.pooled": POOLED,
    "tools.readers.sheets": SHEETS,
    "tools.readers.statements": STATEMENTS,
    "tools.readers.syllogisms": ("tools.readers.forms.detection",),
    "tools.readers.text_files": ("tools.readers.opening.text_files",),
    "tools.readers.trials": TRIALS,
    "tools.readers.workbooks": ("tools.readers.opening.workbooks",),
    "tools.reading.judgments": ("tools.readers.judgments",),
    "tools.reading.pooled": POOLED,
    "tools.reading.sheets": SHEETS,
    "tools.reading.statements": STATEMENTS,
    "tools.reading.studies": ("tools.readers.forms.detection", "tools.readers.syllogisms"),
    "tools.reading.trials": TRIALS,
    "tools.reporting": ("tools.commands.report",),
    "tools.reports.judgments": ("tools.html.judgments",),
    "tools.reports.page": ("tools.html.drawing", "tools.html.page"),
    "tools.reports.syllogisms": ("tools.html.findings", "tools.html.syllogisms"),
    "tools.writing": ("tools.outputs",),
    "tools.reading": (),
    "tools.reports": (),
}
# Names that changed, by their released module.
RENAMED = {
    "syllogisms.contest": {"MODELS": "ENTRANTS"},
    "syllogisms.tree": {"tallies": "branch_counts"},
    "tools.cli": {"ROLES": "COLUMN_HELP", "REUSE": "REUSE_HELP"},
    "tools.readers.trials": {"Supported": "Kinds"},
}


def released_names(module: str) -> dict[str, Any]:
    """What a released module offers, gathered from the modules that replaced it."""
    path = module.removeprefix(PREFIX)
    names: dict[str, Any] = {}
    for home in MOVED.get(path, ()):
        offered = vars(import_module(PREFIX + home))
        names |= {name: value for name, value in offered.items() if not name.startswith("_")}
    for old_name, new_name in RENAMED.get(path, {}).items():
        names[old_name] = names[new_name]
    return names


def moved_from(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module that still exists but has given names or submodules away."""

    def find(name: str) -> Any:
        child = f"{module}.{name}"
        if child.removeprefix(PREFIX) in MOVED:
            return import_module(child)
        # Python probes modules for names such as `__path__`, which must not import anything.
        names = {} if name.startswith("_") else released_names(module)
        if name not in names:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return names[name]

    return find


class ReleasedPaths(MetaPathFinder, Loader):
    """Python asks this last, for modules that have no file."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        old_path = name.removeprefix(PREFIX)
        if old_path == name or old_path not in MOVED:
            return None
        has_children = any(other.startswith(old_path + ".") for other in MOVED)
        return ModuleSpec(name, self, is_package=has_children)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(released_names(module.__name__))
        vars(module)["__getattr__"] = moved_from(module.__name__)


def install() -> None:
    """Make the released paths importable."""
    sys.meta_path.append(ReleasedPaths())
