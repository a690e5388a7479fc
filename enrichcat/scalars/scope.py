"""What an answer rests on: the domain that it was found on, and whether a float took part.

Comparisons run on the *ambient* domain, which a scope sets. A scope also records what is noted
while it is open, and passes that on to the scopes around it.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from functools import reduce, wraps
from operator import and_
from typing import Any, Generic, NamedTuple, TypeVar, cast

from attrs import define, field, frozen

from ..errors import Undecided
from .domain import EVERYWHERE, Domain, DomainLike
from .kinds import OPEN_SCOPE, PLAIN, Holder, is_exact, is_symbolic
from .precision import DOUBLE, Precision, coarsest, precision_of

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])

MAX_EXAMINED = 100_000  # objects that one scope remembers


class Assumed(str):
    """A reason why an answer is no proof, for `note`."""


class Slack(NamedTuple):
    """The absolute error of a difference of floats, for `note`."""

    size: float


@frozen
class Origin(Holder):
    """What a kept value rests on."""

    domain: Domain = EVERYWHERE
    _exact_: bool = field(default=True, eq=False)
    _precision_: Precision = DOUBLE
    _slack_: float = 0.0


@define
class Scope:
    """The ambient `domain`, and a record of the values and the domains that were met on it."""

    domain: Domain
    path: Any = None  # in a proof by cases, what says whether a condition holds in the case in hand
    exact: bool = True
    precision: Precision = DOUBLE  # the coarsest format of the floats that took part
    slack: float = 0.0  # the greatest absolute error of a difference of them
    domains: dict[Domain, None] = field(factory=dict)
    expressions: set[Any] = field(factory=set)  # those with symbols
    assumptions: set[str] = field(factory=set)
    examined: dict[int, object] = field(factory=dict)  # users' objects, which may hold a great deal

    def footing(self) -> Domain:
        """The intersection of the domains met, less the poles of the expressions that were.

        Raises `InvalidInput` if that is empty. An expression whose poles are unknown is passed
        over, and stays in `expressions` for whoever would draw a conclusion.
        """
        domain = reduce(and_, self.domains, self.domain)
        with suppress(Undecided):
            return domain.without_poles(self.expressions)
        return domain

    def origin(self) -> Origin:
        return Origin(self.footing(), self.exact, self.precision, self.slack)

    def record(self, value: object) -> None:
        if isinstance(value, Precision):
            self.precision = coarsest([self.precision, value])
        elif isinstance(value, Slack):
            self.slack = max(self.slack, value.size)
        elif isinstance(value, float):
            self.exact &= is_exact(value)
        elif isinstance(value, Scope):
            self.exact &= value.exact
            self.record(value.precision)
            self.record(Slack(value.slack))
            self.domains |= value.domains
            self.expressions |= value.expressions
            self.assumptions |= value.assumptions
        elif isinstance(value, Assumed):
            self.assumptions.add(str(value))
        elif isinstance(value, Holder):
            if not value._exact_:
                self.exact = False
                self.record(value._precision_)
                self.record(Slack(value._slack_))
            self._meet(value.domain)
        elif isinstance(value, Domain):
            self._meet(value)
        elif is_symbolic(value):
            self.exact &= is_exact(value)
            self.expressions.add(value)
        elif (precision := precision_of(value)) is not DOUBLE:
            self.exact = False
            self.record(precision)
        elif self.exact and id(value) not in self.examined:
            self.exact = is_exact(value)
            if _is_worth_keeping(value) and len(self.examined) < MAX_EXAMINED:
                self.examined[id(value)] = value

    def _meet(self, domain: object) -> None:
        if isinstance(domain, Domain) and domain.conditions:
            self.domains[domain] = None
            self.exact &= domain.exact


def _is_worth_keeping(value: object) -> bool:
    """An array of machine numbers is examined at a glance, and would only fill the memory."""
    has_objects = getattr(getattr(value, "dtype", None), "hasobject", True)
    return has_objects and type(value).__module__ != "builtins"


_SCOPE: ContextVar[Scope | None] = OPEN_SCOPE


def ambient() -> Domain:
    """The domain of the innermost scope."""
    current = _SCOPE.get()
    return EVERYWHERE if current is None else current.domain


def trusted(*values: object) -> Precision:
    """How far to trust these floats: no further than any that the innermost scope has met."""
    current = _SCOPE.get()
    return coarsest([precision_of(*values), current.precision if current else DOUBLE])


def slack() -> float:
    """How far a float may be off, from the differences that the innermost scope has met."""
    current = _SCOPE.get()
    return current.slack if current else 0.0


def note(*values: object) -> None:
    """Record that these values took part, or all that took part in a scope that has closed."""
    if (current := _SCOPE.get()) is not None:
        for value in values:
            if type(value) not in PLAIN:
                current.record(value)


def noting(method: Method) -> Method:
    """The method, with its owner, its arguments and its result noted at each call."""

    @wraps(method)
    def noted(*arguments: Any, **options: Any) -> Any:
        result = method(*arguments, **options)
        if _SCOPE.get() is not None:
            note(result, *arguments)
        return result

    return cast(Method, noted)


@contextmanager
def _opened(
    domain: Domain, outer: Scope | None, path: object = None, *, inherits: bool = False
) -> Iterator[Scope]:
    inner = Scope(domain, path, domains={domain: None} if domain else {})
    if inherits:
        inner.precision, inner.slack = trusted(), slack()
    token = _SCOPE.set(inner)
    try:
        yield inner
    finally:
        _SCOPE.reset(token)
        if outer is not None:
            outer.record(inner)


def scope(domain: DomainLike = EVERYWHERE) -> AbstractContextManager[Scope]:
    """Compare on this domain, within the ambient one. This is for decisions that are not kept.

    >>> with scope() as seen:
    ...     note(0.5)
    >>> seen.exact
    False
    """
    return _opened(ambient() & domain, _SCOPE.get(), current_path(), inherits=True)


def only(domain: DomainLike) -> AbstractContextManager[Scope]:
    """Compare on just this domain, whoever is asking. This is for values that are kept."""
    return _opened(Domain.of(domain), _SCOPE.get())


def aside() -> AbstractContextManager[Scope]:
    """A scope on the ambient domain whose record stays its own, unless it is noted later."""
    return along(current_path())


def along(path: object) -> AbstractContextManager[Scope]:
    """The same, but a comparison that varies with the symbols is left to a path to answer."""
    return _opened(ambient(), None, path, inherits=True)


def current_path() -> Any:
    current = _SCOPE.get()
    return None if current is None else current.path


class Memo(Generic[T]):
    """A function's results, each found on one domain whoever asks first, and noted at each use.

    Past `size` results the oldest is forgotten. A copy starts afresh.
    """

    def __init__(self, function: Callable[..., T], domain: Domain, size: int | None = None) -> None:
        self.function, self.domain, self.size = function, domain, size
        self._known: dict[Hashable, tuple[T, Scope]] = {}

    def __call__(self, *arguments: Hashable) -> T:
        key = (*arguments, *map(type, arguments))  # 1.0 is not 1
        if (known := self._known.get(key)) is None:
            with _opened(self.domain, None) as seen:
                known = self.function(*arguments), seen
            if len(self._known) == self.size:
                del self._known[next(iter(self._known))]
            self._known[key] = known
        note(known[1])
        return known[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self.function, self.domain, self.size)
