"""Bases, categories, functors, copresheaves, profunctors, their laws, and the checker."""

from .accelerators.homs import Accelerator, accelerates, accelerator
from .accelerators.shortcuts import is_lawful, shortcut
from .bases import MonoidalPreorder, Quantale, require_base, require_same
from .categories import EnrichedCategory, Preorder
from .changes import NEG_LOG, BaseChange
from .checking import actions, faithfulness, routes  # noqa: F401  (they register their routes)
from .checking.checker import check
from .checking.reports import Counterexample, Report, Verdict
from .claims import Adjunction, FullyFaithful, NaturalTransformation
from .conjectures import ForAll
from .copresheaves import Copresheaf
from .enumeration import all_categories, all_preorders
from .finite import FiniteCategory
from .functors import EnrichedFunctor, Functor, MonotoneMap
from .laws import Checkable, Claim, Law, Screening, same, title
from .nuclei import Concept, Nucleus
from .profunctors import Profunctor
from .quantales import COST, GODEL, LUKASIEWICZ, TRUTH, UNIT_INTERVAL, PowerSet

__all__ = [
    "COST",
    "GODEL",
    "LUKASIEWICZ",
    "NEG_LOG",
    "TRUTH",
    "UNIT_INTERVAL",
    "Accelerator",
    "Adjunction",
    "BaseChange",
    "Checkable",
    "Claim",
    "Concept",
    "Copresheaf",
    "Counterexample",
    "EnrichedCategory",
    "EnrichedFunctor",
    "FiniteCategory",
    "ForAll",
    "FullyFaithful",
    "Functor",
    "Law",
    "MonoidalPreorder",
    "MonotoneMap",
    "NaturalTransformation",
    "Nucleus",
    "PowerSet",
    "Preorder",
    "Profunctor",
    "Quantale",
    "Report",
    "Screening",
    "Verdict",
    "accelerates",
    "accelerator",
    "all_categories",
    "all_preorders",
    "check",
    "is_lawful",
    "require_base",
    "require_same",
    "same",
    "shortcut",
    "title",
]
