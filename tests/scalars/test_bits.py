"""flint's one precision, under threads."""

import sys
from concurrent.futures import ThreadPoolExecutor

import flint
from sympy import sqrt

from enrichcat.scalars import sign
from enrichcat.scalars.exact.bits import working_precision


def test_threads_keep_their_own_precision_and_leave_flints_alone():
    def work(n):
        with working_precision(100 + n):
            found = sign(sqrt(10**60 + n) - 10**30)  # which needs more bits, within
            kept = flint.ctx.prec == 100 + n
        return found == 1 and kept and sign(10**30 - sqrt(10**60 + n)) == -1

    before, interval = flint.ctx.prec, sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert all(pool.map(work, range(1, 100)))
    finally:
        sys.setswitchinterval(interval)
    assert flint.ctx.prec == before
