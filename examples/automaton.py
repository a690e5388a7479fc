"""An automaton is a category over sets of words: a hom has the words that lead from a to b."""

from itertools import product

import enrichcat as ec


class Languages(ec.Quantale):
    """Sets of binary words of up to `length` digits, under concatenation."""

    unit, commutative = frozenset({""}), False

    def __init__(self, length):
        self.words = frozenset(map("".join, product(["", "0", "1"], repeat=length)))

    def leq(self, a, b):
        return a <= b

    def tensor(self, a, b):
        return self.words & {u + v for u in a for v in b}

    def join(self, values):
        return frozenset().union(*values)

    def meet(self, values):
        return self.words.intersection(*values)

    def implies(self, a, b):
        return frozenset(u for u in self.words if self.tensor({u}, a) <= b)

    def under(self, a, b):
        return frozenset(v for v in self.words if self.tensor(a, {v}) <= b)


# Read a binary number digit by digit. The state is its remainder on division by 3.
V = Languages(length=5)
steps = {(r, (2 * r + digit) % 3): frozenset(str(digit)) for r in range(3) for digit in (0, 1)}
automaton = ec.FiniteCategory.free(steps, base=V)
assert automaton.hom(0, 0) == {w for w in V.words if int("0" + w, 2) % 3 == 0}
print(ec.check(automaton))

# A state's meaning says which words lead from it to each state. By Yoneda's lemma, the hom between
# two meanings is the set of prefixes that turn one into the other.
h = ec.yoneda(automaton)
assert h(2).hom(h(0)) == automaton.hom(0, 2)
print("from 0 to 2:", *sorted(w for w in h(2).hom(h(0)) if len(w) <= 3))

# A functor maps states so that every word still leads where it did, as from modulo 6 to modulo 3.
steps = {(r, (2 * r + digit) % 6): frozenset(str(digit)) for r in range(6) for digit in (0, 1)}
finer = ec.FiniteCategory.free(steps, base=V)
assert ec.check(ec.Functor(finer, automaton, lambda r: r % 3)).verdict == "proved"

# Reading backwards is the opposite category. It is over the reversed base, since 01 is not 10.
assert automaton.op().base == V.op() != V
assert ec.check(automaton.op()).verdict == "proved"
