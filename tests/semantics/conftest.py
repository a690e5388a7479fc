import pytest

import enrichcat as ec

from ..theory.models import ONE_SIDED

QUANTALES = [ec.UNIT_INTERVAL, ec.TRUTH, ec.COST, ec.GODEL, ec.LUKASIEWICZ, ec.PowerSet("xyz")]
PETS = [
    "small black dog barks",
    "small white dog barks",
    "big black dog runs",
    "big white cat runs",
    "small black cat runs",
]


@pytest.fixture(scope="session", params=[*QUANTALES, *ONE_SIDED], ids=repr)
def V(request):
    return request.param


@pytest.fixture(scope="session")
def pets():
    return ec.Corpus.from_sequences(PETS)


@pytest.fixture(scope="session")
def text(pets):
    return ec.TextCategory(pets)
