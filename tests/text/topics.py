"""A made-up text in which each line keeps to one topic, and "bank" belongs to two."""

from functools import cache
from random import Random

TOPICS = ("money", "river", "music", "horse", "house", "plant")
BANKS = {"money": 0.6, "river": 0.4}  # the chance of "bank" in a line


@cache
def lines(seed=0):
    random, made = Random(seed), []
    for topic in TOPICS * 200:
        words = [f"{topic}{random.randrange(25)}" for _ in range(10)]
        for word, chance in (("the", 1), ("bank", BANKS.get(topic, 0))):
            if random.random() < chance:
                words.insert(random.randrange(2, 8), word)
        made.append(" ".join(words))
    return tuple(made)
