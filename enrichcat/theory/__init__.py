"""Bases, categories, functors, copresheaves, profunctors, their laws, and the checker."""

from .backends.categories import CategoryBackend
from .backends.protocol import Backend, backend_of, is_lawful, shortcut
from .bases import MonoidalPreorder, Quantale, require_base, require_same
from .categories import EnrichedCategory, Preorder
from .changes import NEG_EXP, NEG_LOG, BaseChange
from .checking.checker import check
from .checking.regions import where
from .claims import Adjunction, ForAll, FullyFaithful, NaturalTransformation
from .copresheaves import Copresheaf
from .enumeration import all_categories, all_preorders
from .finite import FiniteCategory
from .functors import EnrichedFunctor, Functor, FunctorCategory, MonotoneMap
from .laws import Axiom, Law, Proposal, proposal, same
from .monoidal.bases import MonoidalCategory, MonoidalFunctor
from .monoidal.categories import VCategory
from .monoidal.concrete import FINITE_SETS, LINEARIZE, VECTOR_SPACES
from .monoidal.functors import VFunctor, VTransformation
from .monoidal.presentations import LinearCategory, OrdinaryCategory
from .nuclei import Concept, Nucleus
from .profunctors import Profunctor
from .quantales import (
    COST,
    EXTENDED_REALS,
    GODEL,
    LUKASIEWICZ,
    TRUTH,
    UNIT_INTERVAL,
    PowerSet,
    Relations,
)
from .reports import Counterexample, Report, Verdict
from .structures import Checkable, Claim, title

__all__ = [
    "COST",
    "EXTENDED_REALS",
    "FINITE_SETS",
    "GODEL",
    "LINEARIZE",
    "LUKASIEWICZ",
    "NEG_EXP",
    "NEG_LOG",
    "TRUTH",
    "UNIT_INTERVAL",
    "VECTOR_SPACES",
    "Adjunction",
    "Axiom",
    "Backend",
    "BaseChange",
    "CategoryBackend",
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
    "FunctorCategory",
    "Law",
    "LinearCategory",
    "MonoidalCategory",
    "MonoidalFunctor",
    "MonoidalPreorder",
    "MonotoneMap",
    "NaturalTransformation",
    "Nucleus",
    "OrdinaryCategory",
    "PowerSet",
    "Preorder",
    "Profunctor",
    "Proposal",
    "Quantale",
    "Relations",
    "Report",
    "VCategory",
    "VFunctor",
    "VTransformation",
    "Verdict",
    "all_categories",
    "all_preorders",
    "backend_of",
    "check",
    "is_lawful",
    "proposal",
    "require_base",
    "require_same",
    "same",
    "shortcut",
    "title",
    "where",
]
