"""Exact arithmetic on sympy's expressions. Each file is imported when it is first needed.

| file | job |
|---|---|
| `bits` | the precision of flint's balls |
| `rules` | the signs of sums, products and known functions |
| `polynomials` | expressions as quotients of polynomials; real roots |
| `constants` | the sign and the value of a constant, by balls |
| `cells` | signs at a point, and along the line of one symbol |
| `terms`, `smt`, `solver` | formulas, their encoding, and z3 |
| `signs` | the signs that an expression takes on a domain |
| `solving` | points of a domain, and the roots of a polynomial |
| `projection`, `conditions` | eliminating quantifiers, and simplifying what is left |

A sign is sought by the cheapest means first. The solver comes last, since it is some 20 times
slower on small questions, and cannot be given large ones.
"""
