"""Chapters 1, 2 and 4 of Fong and Spivak's *Seven Sketches in Compositionality*, in a bakery."""

import enrichcat as ec


def at_most(objects):
    return ec.Preorder.from_function(lambda a, b: a <= b, objects)


def proved(thing):
    return ec.check(thing).verdict == "proved"


print("Chapter 1: orders and adjunctions")

# A baker on the right can do all that one on the left can.
skills = ec.Preorder.from_pairs(
    [("novice", "bread"), ("novice", "pastry"), ("bread", "master"), ("pastry", "master")]
)
assert skills.limit(["bread", "pastry"]) == "novice"
assert skills.colimit(["bread", "pastry"]) == "master"

# A generative effect: neither trade alone can make a pie, but their join can.
makes_pie = ec.MonotoneMap(skills, at_most([False, True]), lambda baker: baker == "master")
assert proved(makes_pie)
try:
    makes_pie.right_adjoint()  # it would have one if it kept joins
except ec.NoAdjoint as error:
    print(" ", error)
assert makes_pie.left_adjoint()(True) == "master"  # it does keep meets

# A Galois connection: trays hold six buns.
buns_on = ec.MonotoneMap(at_most(range(5)), at_most(range(25)), lambda trays: 6 * trays)
filled, needed = buns_on.right_adjoint(), buns_on.left_adjoint()
assert proved(ec.Adjunction(needed, buns_on)) and proved(ec.Adjunction(buns_on, filled))
print(f"  20 buns fill {filled(20)} trays, and need {needed(20)}")
assert (needed >> buns_on)(20) == 24  # the closure operator rounds an order up

print("Chapter 2: monoidal preorders and enrichment")

# Minutes by bicycle. The hill makes the way up longer than the way down.
roads = {("mill", "oven"): 9, ("oven", "mill"): 4, ("oven", "shop"): 3, ("shop", "oven"): 3}
town = ec.FiniteCategory.free(roads, base=ec.COST)
assert proved(town) and (town.hom("mill", "shop"), town.hom("shop", "mill")) == (12, 7)
assert (ec.COST.matmul(town.matrix, town.matrix) == town.matrix).all()  # no longer path helps
print(" ", town)

# A change of base forgets how far, and a product adds the times of two errands.
assert town.support().leq("mill", "shop")
assert (town * town).hom(("mill", "shop"), ("oven", "oven")) == 9 + 3

# Another quantale asks which vehicles can make a whole trip.
ways = {("mill", "oven"): {"cart", "van"}, ("oven", "shop"): {"bicycle", "cart"}}
vehicles = ec.PowerSet(["bicycle", "cart", "van"])
assert proved(vehicles)
assert ec.FiniteCategory.free(ways, base=vehicles).hom("mill", "shop") == {"cart"}

print("Chapter 4: co-design")

# A feasibility relation: what can be had, given what. A few facts imply the rest.
menu = ec.Preorder.from_pairs([("rolls", "loaves"), ("rolls", "tarts")])
facts = [("rolls", "novice"), ("loaves", "bread"), ("tarts", "pastry")]
staffing = ec.Profunctor.free(menu, skills, dict.fromkeys(facts, True))
assert proved(staffing) and staffing("tarts", "master") and not staffing("tarts", "bread")

# A monotone map gives one too, and they compose.
wages = {"novice": 10, "bread": 15, "pastry": 20, "master": 30}
pay = ec.MonotoneMap(skills, at_most([10, 15, 20, 30]), wages)
affordable = staffing >> pay.companion()
print("  the least budget:", {dish: min(affordable.row(dish).support) for dish in menu.objects()})
assert affordable("loaves", 15) and not affordable("tarts", 15)
assert buns_on.companion() == filled.conjoint()  # which says again that they are adjoint

# Side by side, two bakers make two dishes.
assert (staffing * staffing)(("loaves", "tarts"), ("bread", "master"))

# Over costs, a profunctor is a set of bridges, and its collage is the map of both banks.
island = ec.FiniteCategory.free({("jetty", "hotel"): 5}, base=ec.COST)
ferry = ec.Profunctor.free(town, island, {("shop", "jetty"): 20, ("mill", "hotel"): 35})
assert proved(ferry.collage()) and ferry.collage().hom((0, "oven"), (1, "hotel")) == 28
print(" ", ferry)
