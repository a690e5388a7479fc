"""The errors that enrichcat raises."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, TypeVarTuple

Ts = TypeVarTuple("Ts")


class EnrichcatError(Exception):
    """The root of every error here. Its message is one line that names the cause.

    >>> from enrichcat import scalars
    >>> try:
    ...     scalars.scalar("dog")
    ... except EnrichcatError as error:
    ...     print(error)
    'dog' is not a number
    """


class InvalidInput(EnrichcatError, ValueError):
    """An argument or a file that makes no sense.

    >>> import enrichcat as ec
    >>> ec.FiniteCategory("ab", [[1]])
    Traceback (most recent call last):
    enrichcat.errors.InvalidInput: 2 objects need a 2 × 2 matrix, not 1 × 1
    """


class TooLarge(InvalidInput):
    """An input past a stated limit of size. The message gives the limit.

    >>> from enrichcat import scalars
    >>> scalars.sqrt(10**5000 + 7)
    Traceback (most recent call last):
    enrichcat.errors.TooLarge: an exact root is limited to numbers of 10,000 bits
    """


class DamagedCorpus(InvalidInput):
    """A saved corpus that cannot be trusted.

    >>> import enrichcat as ec
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     ec.Corpus.from_sequences(["a b"]).save(path := Path(folder, "saved"))
    ...     _ = path.write_bytes(path.read_bytes()[:-1])
    ...     ec.Corpus.load(path)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    enrichcat.errors.DamagedCorpus: ...
    """


class NoMagnitude(EnrichcatError, ValueError):
    """A category that lacks a weighting or a coweighting.

    >>> import enrichcat as ec
    >>> ec.mobius(ec.FiniteCategory("ab", [[1, 1], [1, 1]]))  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    enrichcat.errors.NoMagnitude: FiniteCategory has no Möbius function at t = 1: its...
    """


class NoAdjoint(EnrichcatError, ValueError):
    """A functor that lacks the adjoint that was asked for.

    >>> import enrichcat as ec
    >>> none, one = ec.Preorder.from_pairs([]), ec.Preorder.from_pairs([], "a")
    >>> ec.MonotoneMap(none, one, {}).left_adjoint()  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    enrichcat.errors.NoAdjoint: the functor has no left adjoint: at d = a, no object...
    """


class NoLimit(EnrichcatError, ValueError):
    """A limit or a colimit that the category lacks.

    >>> import enrichcat as ec
    >>> ec.Preorder.from_pairs([], "ab").limit(["a", "b"])
    Traceback (most recent call last):
    enrichcat.errors.NoLimit: Preorder has no limit with the weights {a: True, b: True}
    """


class UnknownObject(EnrichcatError, KeyError):
    """Something that is not an object of the category.

    >>> import enrichcat as ec
    >>> ec.FiniteCategory("a", [[1]]).hom("a", "z")
    Traceback (most recent call last):
    enrichcat.errors.UnknownObject: 'z' is not an object of this category
    """

    __str__ = Exception.__str__  # KeyError would quote the message


class Undecided(EnrichcatError):
    """A question with no one answer: it varies with symbols, or it passed a limit of work.

    Parameters
    ----------
    reason
        Why there is no answer. This is the message.
    values
        Where they are known, values of the symbols at which the claim fails. They are kept as the
        attribute `values`.

    Examples
    --------
    >>> from sympy.abc import p
    >>> from enrichcat import scalars
    >>> try:
    ...     scalars.leq(p, 0)
    ... except Undecided as doubt:
    ...     print(doubt.values)
    {p: Fraction(1, 1)}
    """

    def __init__(self, reason: str, values: Mapping[Any, Any] | None = None) -> None:
        super().__init__(reason)
        self.values = values


def surely(test: Callable[[*Ts], bool], *arguments: *Ts) -> bool:
    """Whether ``test(*arguments)`` is known to hold: False where it is undecided."""
    try:
        return test(*arguments)
    except Undecided:
        return False


class MissingDependency(EnrichcatError, ImportError):
    """An optional package or program that is not installed.

    >>> require("absent", "draw")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    enrichcat.errors.MissingDependency: this needs absent: run `pip install absent`, or ...
    """


def require(module: str, extra: str) -> Any:
    """Import an optional module, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise MissingDependency(
            f"this needs {package}: run `pip install {package}`, "
            f'or `pip install ".[{extra}]"` in the enrichcat checkout'
        ) from error
