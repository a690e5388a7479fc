"""An audit of the index, as an answer for a law."""

from collections.abc import Iterable, Sequence

from ...errors import EnrichcatError
from ...theory import Law, Report, Screening, Verdict
from ...theory.laws import Case
from ..index.phrases import Audit

SAMPLES = 8  # cases for the plain law, each of which costs as much as 10,000 phrases in arrays


def screening(law: Law, audit: Audit, method: str, flaw: str = "") -> Screening:
    """For a law that follows from a clean audit, unless a further pass has found a flaw."""
    cases = audit.arrows if law.arity > 1 and audit.arrows else audit.phrases
    if not (flaw := damage(audit) or flaw):
        return Screening(Report(Verdict.PROVED, method, cases), samples=SAMPLES)
    doubted: dict[int, Iterable[Case]] = {1: zip(audit.miscounted), 2: audit.unnested}
    return damaged(method, cases, flaw, [c for c in doubted.get(law.arity, ()) if _fails(law, c)])


def damage(audit: Audit) -> str:
    """What the audit found wrong, or ""."""
    disagree = audit.miscounted or audit.unnested
    return audit.flaw or ("its counts and its rows disagree" if disagree else "")


def damaged(method: str, cases: int, flaw: str, suspects: Sequence[Case] = ()) -> Screening:
    report = Report(Verdict.UNDECIDED, method, cases, reason=f"the index is damaged: {flaw}")
    return Screening(report, suspects)


def _fails(law: Law, case: Case) -> bool:
    try:
        return law.failure(*case) is not None
    except (EnrichcatError, ZeroDivisionError):  # the damage may hide the phrase
        return False
