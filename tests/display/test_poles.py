import math

import numpy as np
import pytest

from enrichcat import COST
from enrichcat.display import plot_magnitude

from ..semantics.test_magnitudes import K32, table, willerton


@pytest.mark.slow
@pytest.mark.parametrize("ts", [None, [k / 50 for k in range(1, 200)], [0.2, 0.3, 0.4, 1]])
def test_a_pole_between_two_points_leaves_a_gap(ts):
    axes = plot_magnitude(table(K32, COST), ts).axes[0]
    x, y = axes.lines[0].get_data()
    after = np.searchsorted(x, pole := math.log(2) / 2)
    assert np.isnan(y[after - 1 : after + 1]).any()
    assert x[np.isnan(y)] == pytest.approx(pole, rel=1e-3)
    assert -5 < axes.get_ylim()[0] < axes.get_ylim()[1] < 10
    for smooth in (willerton(int), table([[0, 1], [1, 0]], COST)):
        assert np.isfinite(plot_magnitude(smooth, ts).axes[0].lines[0].get_ydata()).all()
