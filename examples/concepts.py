"""The concepts of a corpus, beside the eigenvectors of its reduced density.

Both come from one matrix, of contexts against continuations. Concepts read which entries are not
zero, and eigenvectors read their sizes.
"""

import enrichcat as ec


def compare(sequences):
    """Print both, and return the proper extents and the eigenvectors' supports."""
    corpus = ec.Corpus.from_sequences(sequences)
    concepts = corpus.relation().nucleus().objects()
    proper = [c for c in concepts if c.extent.support and c.intent.support]
    for concept in proper:
        print("  concept    ", concept)
    spectrum = corpus.reduced_density(0).spectrum()
    for value, vector in spectrum:
        entries = ", ".join(f"{word}: {float(x):.2f}" for word, x in vector.items())
        print(f"  eigenvector {{{entries}}}, with the weight {float(value):.2f}")
    return {frozenset(c.extent.support) for c in proper}, {frozenset(v) for _, v in spectrum}


print("Where the relation falls into complete blocks, each eigenvector is one concept.")
blocks = ["orange fruit", "green fruit", "purple vegetable"]
extents, supports = compare(blocks)
assert extents == supports

print("One more sequence joins the blocks. The concepts overlap, and each eigenvector blends them.")
joined = [*blocks, "green vegetable"]
extents, supports = compare(joined)
assert len(extents) == 3 and extents.isdisjoint(supports)

print("Counts move the eigenvectors, and leave the concepts as they were.")
repeated = [*joined, *["green fruit"] * 5]
assert compare(repeated)[0] == extents

print("Graded concepts do see counts: the intent of green is the distribution of what follows it.")
graded = ec.Corpus.from_sequences(repeated).relation(graded=True).nucleus()
green = graded.closure(["green"])
print("  concept    ", green)
assert green.intent("fruit") == 6 * green.intent("vegetable")
