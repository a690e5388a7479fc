"""The Legendre–Fenchel transform is the nucleus of the pairing (x, k) ↦ xk.

Over the extended reals, f↑(k) = sup (xk − f(x)), and the extents are the convex functions.
Reference: Willerton, arXiv 1501.03791.
"""

from fractions import Fraction

import enrichcat as ec

xs, ks = [Fraction(n, 2) for n in range(-4, 5)], range(-20, 21)
points, slopes = (ec.FiniteCategory(each, {}, base=ec.EXTENDED_REALS) for each in (xs, ks))
convex = ec.Profunctor(points, slopes, lambda x, k: x * k).nucleus()

# The parabola x²/2 is its own transform, at the slopes that it has here.
parabola = convex.closure({x: x**2 / 2 for x in xs})
assert all(parabola.intent(k) == Fraction(k**2, 2) for k in range(-2, 3))

# Transforming twice gives the convex hull, which fills in the hump between two wells.
wells = {x: (x**2 - 1) ** 2 for x in xs}
hull = convex.closure(wells)
assert [hull.extent(x) for x in xs] == [0 if abs(x) <= 1 else wells[x] for x in xs]
for x in xs:
    print(f"x = {x!s:>4}   f = {wells[x]!s:>5}   hull = {hull.extent(x)!s:>5}")

# The hom is the most by which one function exceeds another. The transforms give the same number,
# the other way round: this is Toland–Singer duality.
gap = max(hull.extent(x) - parabola.extent(x) for x in xs)
assert convex.hom(parabola, hull) == gap == max(parabola.intent(k) - hull.intent(k) for k in ks)

# The maximum of two convex functions is convex, and is their meet.
assert all((parabola & hull).extent(x) == max(parabola.extent(x), hull.extent(x)) for x in xs)
