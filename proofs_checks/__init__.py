"""The statements of both papers as executable claims, and the means to check your own."""

from proofs_checks.claims import Claim, Control, NoControl, claim, not_checkable
from proofs_checks.comparisons import Checks, Comparison, at_least, at_most, equal, greater, holds, less
from proofs_checks.reports import Report
from proofs_checks.trials import check

__all__ = [
    "Checks",
    "Claim",
    "Comparison",
    "Control",
    "NoControl",
    "Report",
    "at_least",
    "at_most",
    "check",
    "claim",
    "equal",
    "greater",
    "holds",
    "less",
    "not_checkable",
]
