import numpy as np
import pytest

from enrichcat.numerics.sorting import argsort


@pytest.mark.parametrize("changed", [None, 0, 1, 2])
def test_rows_that_are_sorted_or_all_but_the_last(changed):
    columns = np.random.default_rng(0).integers(1, 6, size=(3, 8192))
    columns = columns[:, np.lexsort(columns[::-1])]
    if changed is not None:
        columns[changed, -1] = 0
    assert argsort(list(columns)).tolist() == np.lexsort(columns[::-1]).tolist()
