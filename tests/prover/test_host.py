"""A check leaves the program around it alone, and ends."""

import _thread
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy
from sympy import Integers, Reals
from threadpoolctl import threadpool_info, threadpool_limits

import enrichcat as ec
from enrichcat.scalars import allowance
from enrichcat.scalars.exact import solver

CUBES = ec.ForAll(lambda a, b, c: a**3 + b**3 + c**3 != 33, Integers, Integers, Integers)


def test_sympy_and_the_profiler_are_left_as_they_were():
    before, calls = dict(vars(sympy.Symbol)), []
    sys.setprofile(listener := lambda *_: calls.append(sys.getprofile()))
    try:
        report = ec.check(ec.ForAll(lambda a: a * a >= 0, Reals))
    finally:
        sys.setprofile(None)
    assert report.verdict == "proved" and set(calls) == {listener}
    assert dict(vars(sympy.Symbol)) == before


@pytest.mark.slow
def test_checks_in_threads():
    def verdict(n):
        return ec.check(ec.ForAll(lambda a: a * a + n % 5 > a, Reals)).verdict

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(verdict, range(100))) == ["refuted", *["proved"] * 4] * 20


def test_searches_in_threads_put_blas_back():
    corpus = ec.Corpus.from_sequences(["small black dog barks", "big black dog runs"])
    rho = ec.DensityFunctor(ec.TextCategory(corpus))
    rho.below("dog")
    with threadpool_limits(2):
        before = threadpool_info()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(rho.below, ["dog"] * 100))
        assert threadpool_info() == before


def test_ctrl_c_stops_the_solver(monkeypatch):
    run, ended = solver._run, threading.Event()

    def pressed(*arguments):
        threading.Timer(0.05, _thread.interrupt_main).start()
        try:
            return run(*arguments)
        finally:
            ended.set()

    monkeypatch.setattr(solver, "_run", pressed)
    monkeypatch.setattr(solver, "FIRST", 1)
    with pytest.raises(KeyboardInterrupt):
        ec.check(CUBES, budget=10**9)
    assert ended.wait(60)


@pytest.mark.slow
def test_all_the_laws_share_one_limit(monkeypatch):
    class Hard(ec.ForAll):
        def laws(self):
            return [*CUBES.laws()] * 8

    spent, spend = [], allowance.Allowance.spend

    def counted(self, steps, seconds):
        spent.append(steps)
        spend(self, steps, seconds)

    monkeypatch.setattr(allowance.Allowance, "spend", counted)
    report = ec.check(Hard(bool, Integers), budget=20)
    assert report.verdict == "tested" and "limit of work" in report.reason
    assert sum(spent) < allowance.STEPS / 4
