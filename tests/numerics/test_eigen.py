"""The eigensolver, on matrices whose spectra are known by construction."""

import numpy as np
import pytest

from enrichcat import Undecided
from enrichcat.numerics import eigen

SIDE = 200
SPECTRA = {
    "distinct": np.linspace(0, 1, SIDE),
    "flat": np.ones(SIDE),
    "zero": np.zeros(SIDE),
    "low rank": np.r_[2, 2, 1, np.zeros(SIDE - 3)],
    "few values": np.arange(SIDE) % 40 * 1.0,
    "a copy just above the cut": np.r_[[1.0001] * 2, np.linspace(0, 1, SIDE - 2)],
    "nearly tied": np.r_[1 + 1e-10 * np.arange(6), np.linspace(0, 0.9, SIDE - 6)],
    "steep": np.repeat(0.1 ** np.arange(SIDE // 2), 2),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SPECTRA)
@pytest.mark.parametrize(("scale", "unit"), [(1, 0), (1e-250, 0), (1e250, 0), (1, 1j)])
@pytest.mark.parametrize("count", [1, 3, 12, 60])
def test_the_largest_eigenpairs(name, scale, unit, count):
    real, imaginary = np.random.default_rng(count).normal(size=(2, SIDE, SIDE))
    axes, _ = np.linalg.qr(real + unit * imaginary)
    matrix = axes * SPECTRA[name] @ axes.conj().T
    values, vectors = eigen.largest((matrix * scale).dot, SIDE, count, matrix.dtype)
    values = values / scale
    assert values == pytest.approx(np.linalg.eigvalsh(matrix)[::-1][:count], rel=1e-11, abs=1e-13)
    assert abs(matrix @ vectors - vectors * values).max() < 1e-10
    assert abs(vectors.conj().T @ vectors - np.eye(count)).max() < 1e-12


def test_what_does_not_settle_is_refused(monkeypatch):
    monkeypatch.setattr(eigen, "MAX_RESTARTS", 1)
    with pytest.raises(Undecided, match="did not settle"):
        eigen.largest(np.linspace(0, 1, 5000).__mul__, 5000, 2)
