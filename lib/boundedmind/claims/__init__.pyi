"""The public names, for type checkers and for `lazy_loader`."""

from . import bayesian as bayesian
from . import conclusions as conclusions
from . import display as display
from . import experiments as experiments
from . import hypotheses as hypotheses
from . import ledger as ledger
from . import phm as phm
from . import reported as reported
from . import sampling as sampling
from . import verdicts as verdicts
from .conclusions import Finding as Finding
from .conclusions import findings as findings
from .ledger import Ledger as Ledger
from .ledger import check as check
from .ledger import stored as stored
from .reported import given as given
from .reported import paper as paper
from .reported import papers as papers
from .verdicts import Claim as Claim
