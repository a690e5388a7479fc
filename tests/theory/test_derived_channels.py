"""What is made from a channel is checked on the channel's own examples."""

import pytest

from enrichcat import NEG_LOG, Channel, Functor, check

CONSTRUCTIONS = {
    "opposite": lambda F: F.op(),
    "opposite twice": lambda F: F.op().op(),
    "composite": lambda F: F >> F,
    "composite of opposites": lambda F: F.op() >> F.op(),
    "then the identity": lambda F: F >> F.target.identity(),
    "changed base": lambda F: F.change_base(NEG_LOG),
}


@pytest.mark.slow
@pytest.mark.parametrize("make", CONSTRUCTIONS.values(), ids=CONSTRUCTIONS)
def test_a_construction_keeps_the_verdict(make):
    swap, uneven = Channel([[[0, 1], [1, 0]]]), Channel([[[1, 0], [0, 2]]])
    assert check(make(swap)).verdict == "proved"
    assert check(make(uneven)).verdict == "refuted"


def test_an_unknown_functor_after_a_channel_is_only_tested():
    swap = Channel([[[0, 1], [1, 0]]])
    both = swap >> Functor(swap.target, swap.target, lambda A: A)
    assert check(both, budget=20).verdict == "tested"
