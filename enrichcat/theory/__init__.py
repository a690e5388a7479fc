"""Bases, categories, functors, their laws, and the checker."""

from .accelerators.shortcuts import intact, shortcut, vouched
from .bases import MonoidalPreorder, Quantale, require_base, require_same
from .categories import EnrichedCategory, Preorder
from .changes import NEG_LOG, BaseChange
from .checking.checker import check, run
from .claims import Adjunction, FullyFaithful, NaturalTransformation
from .finite import FiniteCategory
from .functors import EnrichedFunctor, Functor, MonotoneMap
from .laws import Checkable, Claim, Law, same, title
from .quantales import COST, GODEL, LUKASIEWICZ, TRUTH, UNIT_INTERVAL, PowerSet
from .reports import Counterexample, Report, Verdict
from .sequences import listed

__all__ = [
    "COST",
    "GODEL",
    "LUKASIEWICZ",
    "NEG_LOG",
    "TRUTH",
    "UNIT_INTERVAL",
    "Adjunction",
    "BaseChange",
    "Checkable",
    "Claim",
    "Counterexample",
    "EnrichedCategory",
    "EnrichedFunctor",
    "FiniteCategory",
    "FullyFaithful",
    "Functor",
    "Law",
    "MonoidalPreorder",
    "MonotoneMap",
    "NaturalTransformation",
    "PowerSet",
    "Preorder",
    "Quantale",
    "Report",
    "Verdict",
    "check",
    "intact",
    "listed",
    "require_base",
    "require_same",
    "run",
    "same",
    "shortcut",
    "title",
    "vouched",
]
