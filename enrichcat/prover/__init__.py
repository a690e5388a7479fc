"""Proofs about Python functions, by translating them into formulas.

    user's function  →  one formula  →  the laws, by substitution  →  z3

A *copy* of the function is run on symbolic numbers. Everything that the copy can name has been
replaced by an exact model or by a view, so what is not modelled is out of its reach.

| file | job |
|---|---|
| `marks` | whose code a function is, and how this package's own is read |
| `paths` | running code once for each way through it |
| `numbers` | symbolic numbers |
| `bytecode` | the copy of a function, and the instructions that it may have |
| `views` | what the copy gets in place of objects and collections from outside |
| `models` | the exact models of builtins and of libraries' functions |
| `formulas` | joining a function's paths into one formula |
| `pieces` | joining a calculation's paths into a `Piecewise` |
| `translator` | the table through which every value passes |

Only `marks` is imported here, as the rest needs sympy.
"""

from .marks import Compound, by_value, modelled, symbolic

__all__ = ["Compound", "by_value", "modelled", "symbolic"]
