"""The table through which every value passes, on its way into the copy of a function and out.

| a function names | its copy gets (`Translator.lift`) |
|---|---|
| a string, `None`, a bool, a built-in exception | the same |
| a number, a sympy expression | a symbolic number |
| a bound method, a `partial` | another, whose parts pass through this table |
| a range, a tuple, a list, a set, a dictionary | a read-only copy, whose contents do so |
| anything else | a view, whose attributes do so |

| the copy calls a view of | what runs (`Translator.call`) |
|---|---|
| a function that has a model | the model |
| a builtin that looks inside an object, such as `type` | its counterpart on views |
| a user's function, or one of ours that is `@symbolic` | its formula, or else its copy |
| a function under `functools.cache` | that function, with a cache for this path |
| a plain class or a named tuple | the copy of its `__init__`, on a new view |
| an object with a `__call__` in Python | that method, through this table |
| anything else | the function itself, on constants, as far as it can be believed |
"""

import math
import numbers
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache, partial
from types import FunctionType, MethodType
from typing import Any

import numpy as np
import sympy

from .. import errors, scalars
from ..scalars.exact.terms import Term
from ..scalars.kinds import is_expression, leaves
from .bytecode import Copy
from .formulas import Formula, Mutable, formula_of, signature
from .marks import BY_VALUE, MODELLED, OURS, SYMBOLIC, Compound, is_users, name_of, package_of
from .models import MODELS, PURE, Model, Unmodelled, decide, stored_as
from .numbers import Number, Rounded, as_number, plain
from .paths import Outcome, ambiguous, current, explore, stop, unknowns_in
from .views import (
    READ_ONLY,
    UNMADE,
    WRITABLE,
    Range,
    Record,
    Super,
    View,
    attribute,
    inherited,
    is_record,
    kind_of,
    python_method,
    record_of,
    store,
    subject,
    varies,
    view_of,
)

_UNCHANGED = {type(None), bool, str, bytes, type(NotImplemented), type(...)}
_CACHED = type(cache(id))
_NOTING = scalars.noting(id).__code__

Arguments = tuple[Any, ...]
Options = dict[str, Any]


class _Symbolic(Exception):
    """A value that has no plain form."""


class Translator:
    """It keeps the copies and the formulas of one check.

    A `strict` translator stops at whatever is not modelled. A lenient one, which is for constants,
    goes on, and records what it has `improvised`. One that is not `wary` even takes answers that
    may rest on a form, and serves only to see what the code does.
    """

    def __init__(self, *, strict: bool, wary: bool = True) -> None:
        self.strict, self._wary = strict, wary
        self.may_differ = self.has_rounded = False
        self.equated: frozenset[Any] = frozenset()
        self.improvised = ""
        self.hashed: set[Term] = set()
        self.formulas: dict[tuple[FunctionType, Hashable], Formula | None] = {}
        self.lifted: dict[int, tuple[object, Any]] = {}  # by id: the original, and its view
        self._originals: dict[int, object] = {}  # of the read-only collections, by their ids
        self._copies: dict[FunctionType, Copy] = {}
        self._named: list[object] = []  # values from outside, whose domains hold on every path
        self._searched: dict[int, bool] = {}  # by id, whether an object has symbols
        self._calls: list[tuple[FunctionType, Any]] = []  # under way, each with its `self`

    def run(self, code: Callable[[], Any]) -> list[Outcome]:
        """What comes of the code on each path. This package's comparisons of symbols branch too."""
        if not self.strict:
            self.may_differ, self.has_rounded, self.improvised = False, False, ""

        def attempt() -> Any:
            self.hashed.clear()
            value = code()
            return ambiguous("a look-up") if self.hashed else value

        with scalars.along(decide) as seen:
            outcomes = explore(self, attempt)
        scalars.note(seen, *self._named)
        self._named.clear()
        return outcomes

    @property
    def has_read_users(self) -> bool:
        """Whether it has run the copy of a user's function."""
        return any(map(is_users, self._copies))

    def improvise(self, what: str) -> None:
        self._stop_if_strict(what)
        self.improvised = self.improvised or what

    def round(self, what: str) -> None:
        self._stop_if_strict(what)
        self.has_rounded = True

    def _stop_if_strict(self, what: str) -> None:
        if self.strict:
            users = [function for function, _ in self._calls if is_users(function)]
            stop(f"{what}, in {name_of(users[-1])}" if users else what)

    # Into the copy

    def lift(self, x: Any, *, computed: bool = False) -> Any:
        """What the copy gets for a value. One that a call has `computed` is the copy's own."""
        kind, inside = type(x), partial(self.lift, computed=computed)
        if kind in _UNCHANGED or _is_plain_error(x):
            return x
        if id(x) in self.lifted:
            return self.lifted[id(x)][1]
        if (number := as_number(x, is_written=not computed)) is not None:
            return number
        if kind is MethodType:
            return MethodType(inside(x.__func__), inside(x.__self__))
        if kind is partial:
            return partial(inside(x.func), *inside(x.args), **_values_mapped(inside, x.keywords))
        if kind is FunctionType and x.__code__ is _NOTING:  # a view notes its object anyway
            return self.lift(x.__wrapped__)
        if kind is range:
            return Range(x)
        if kind is tuple or kind in READ_ONLY:
            items = _contents_mapped(inside, x)
            return kind(items) if computed else self._read_only(x, items)
        if is_record(kind):
            return self._keep(x, record_of(self, kind, map(inside, x)))
        if isinstance(x, scalars.Holder | scalars.Domain):
            scalars.note(x)
            self._named += [] if computed else [x]
        return self._keep(x, view_of(self, kind, x))

    def _read_only(self, x: Any, items: Iterator[Any]) -> Any:
        made = READ_ONLY.get(type(x), tuple)(items)
        self._originals[id(made)] = x
        return self._keep(x, made)

    def _keep(self, x: object, made: Any) -> Any:
        self.lifted[id(x)] = x, made
        return made

    # Out of it

    def lower(self, x: Any, evaluate: Callable[[Term], Term] = lambda x: x) -> Any:
        """The plain value, once its terms have been evaluated. Raises `_Symbolic`."""
        kind, inside = WRITABLE.get(type(x), type(x)), partial(self.lower, evaluate=evaluate)
        if isinstance(x, Number):
            if unknowns_in(value := evaluate(x._read())):
                raise _Symbolic
            return float(value) if kind is Rounded else plain(value)
        if isinstance(x, View):
            return _target(x, inside)
        if kind in _UNCHANGED or kind is int or isinstance(x, type | BaseException):
            return x
        if kind is MethodType:
            return MethodType(inside(x.__func__), inside(x.__self__))
        if isinstance(x, Compound):
            return x.concrete(*inside(x.parts))
        return self._lower_collection(x, kind, inside)

    def _lower_collection(self, x: Any, kind: Any, inside: Callable[[Any], Any]) -> Any:
        if id(x) in self._originals and (not self.improvised or kind is tuple):
            return self._originals[id(x)]
        if kind is dict:
            self.hashed -= {key._term for key in x if isinstance(key, Number)}  # as in `subs`
        if kind is tuple or kind in READ_ONLY:
            return kind(_contents_mapped(inside, x))
        if kind is Record:
            return tuple.__new__(subject(x).kind, map(inside, x))
        if kind is Range:
            return x._range
        if kind is slice:
            return slice(inside(x.start), inside(x.stop), inside(x.step))
        if self.strict:  # it may hold anything
            raise _Symbolic
        if isinstance(x, Iterator):
            return map(inside, x)
        if callable(x):
            lift = self.lift
            return lambda *given, **named: inside(x(*lift(given), **_values_mapped(lift, named)))
        return list(map(inside, x))  # the keys, the values or the items of a dictionary

    def concrete(self, x: Any, evaluate: Callable[[Term], Term] = lambda x: x) -> Any:
        """`lower`, outside a run. An error is returned, and not raised."""
        return self.run(lambda: self.lower(x, evaluate))[0].value

    def _is_plain(self, x: Any) -> bool:
        try:
            self.lower(x)
        except _Symbolic:
            return False
        return True

    # Calls

    def call(self, view: Any, /, *arguments: Any, **options: Any) -> Any:
        _, kind, function, _ = subject(view)
        if model := MODELS.get(id(function)):
            return self._by_model(model, function, arguments, options)
        if counterpart := self._counterpart(function, arguments):
            return counterpart(*arguments)
        if kind is FunctionType and (id(function.__code__) in SYMBOLIC or is_users(function)):
            return self._by_formula(function, arguments, options)
        if kind is _CACHED and package_of(function) != OURS and not options:
            return self._cached(view, arguments)
        if issubclass(kind, type) and self._can_construct(function, (arguments, options)):
            return self._construct(function, arguments, options)
        if method := python_method(kind, "__call__"):
            return self.lift(method)(view, *arguments, **options)
        return self.unmodelled(function, *arguments, **options)

    def _by_model(self, model: Model, function: Any, arguments: Arguments, options: Options) -> Any:
        before = self.equated
        try:
            result = model(*arguments, **options)
        except Unmodelled:
            return self.unmodelled(function, *arguments, **options)
        except TypeError as error:  # which the model may raise where Python would not
            self.improvise(f"a TypeError was raised ({error})")
            raise
        if package_of(function) == OURS:  # which compares values, in Python's run too
            self.equated = before
        return Number(result) if type(result) is int else result

    def _counterpart(self, function: Any, arguments: Arguments) -> Model | None:
        """What does the work of a function that would look inside a view, if this is one."""
        first = arguments[0] if arguments else None
        is_own = isinstance(first, View) and subject(first).target is UNMADE
        if function is type and len(arguments) == 1:
            return self._type
        if function is object.__setattr__ and is_own:
            return store
        if function is vars and is_own:
            return lambda view: subject(view).fields
        if function is scalars.Memo.__call__ and not self._is_plain(arguments):
            return lambda memo, *given: memo.function(*given)
        return self._import if function is __import__ else None

    def _type(self, x: Any) -> Any:
        return self.lift(kind_of(x) or stored_as(x) or stop("`type` asks how a number is stored"))

    def _import(self, *arguments: Any) -> Any:
        return self.lift(__import__(self.lower(arguments[0]), fromlist=arguments[3]))

    def _by_formula(self, function: FunctionType, arguments: Arguments, options: Options) -> Any:
        """By the function's formula where it can have one, and else on the caller's path."""
        given, run = (arguments, tuple(options.items())), partial(self._run_copy, function)
        try:
            shape, varying = signature(given) if self.strict else (None, [])
        except Mutable:
            varying = []
        if not varying:
            return run(given)
        if (key := (function, shape)) not in self.formulas:
            self.formulas[key] = None  # a call of itself is run on its path
            self.formulas[key] = formula_of(self, run, given)
        return formula(varying) if (formula := self.formulas[key]) else run(given)

    def _run_copy(self, function: FunctionType, given: Any) -> Any:
        arguments, options = given
        self._calls.append((function, arguments[0] if arguments else None))
        try:
            if function not in self._copies:
                self._copies[function] = Copy(function, self.lift, partial(self._super, function))
            copy = self._copies[function]
            if objection := copy.objection(arguments):
                self.improvise(objection)
            return copy.function(*arguments, **dict(options))
        finally:
            self._calls.pop()

    def _super(self, function: FunctionType, *given: Any) -> Super:
        running, instance = self._calls[-1]
        if given or running is not function or not isinstance(instance, View):
            stop("this use of `super` is not modelled")
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        return Super(instance, cells["__class__"].cell_contents)

    def _cached(self, view: View, arguments: Arguments) -> Any:
        """`functools.cache` changes no value, but a recursion may need it to end in time."""
        function, results = self.lift(subject(view).target.__wrapped__), current().results
        try:
            shape, varying = signature(arguments)
        except Mutable:
            stop("a cache needs the value of its argument")
        if (key := (id(view), shape, *varying)) not in results:
            results[key] = function(*arguments)
        return results[key]

    def _can_construct(self, kind: type, arguments: Any) -> bool:
        """Can its instances be made by running copies? Ours are, only of symbolic values."""
        if python_method(type(kind), "__call__"):
            return False
        if is_record(kind):
            return any("_fields" in vars(each) for each in kind.__mro__)
        if inherited(kind, "__new__") is not vars(object)["__new__"]:
            return False
        return not self._is_plain(arguments) if package_of(kind) == OURS else is_users(kind)

    def _construct(self, kind: Any, arguments: Arguments, options: Options) -> Any:
        if not is_record(kind):
            made = view_of(self, kind, UNMADE)
            attribute(made, "__init__")(*arguments, **options)
            return made
        if "_fields" not in vars(next(c for c in kind.__mro__ if "__new__" in vars(c))):
            stop(f"the `__new__` of {kind.__name__} is not modelled")
        unset = kind._fields[len(arguments) :]
        defaults = {name: self.lift(x) for name, x in kind._field_defaults.items() if name in unset}
        return record_of(self, kind, kind(*arguments, **defaults | options))

    # Calls that have no model

    def unmodelled(self, function: Any, /, *arguments: Any, **options: Any) -> Any:
        """The function itself, on plain values, as far as its answer can be believed."""
        model, complaint = MODELLED.get(id(function)), f"`{name_of(function)}` is not modelled"
        has_views = any(isinstance(x, View) for x in arguments)
        if model and any(map(varies, arguments)) and not has_views:
            return model(*arguments, **options)
        try:
            given, named = self.lower((arguments, options))
        except _Symbolic:
            if model:
                return model(*arguments, **options)
            self._stop_if_strict(complaint)
            stop(complaint)
        if (package := package_of(function)) != OURS and id(function) not in PURE:
            self._stop_if_strict(complaint)
            if package != "sympy":  # which is exact, and can be believed where Python's run cannot
                self.improvise(complaint)
        result = function(*given, **named)
        if self._wary and _is_discrete(result) and id(function) not in BY_VALUE:
            self._examine(function, arguments, (*given, *named.values()), result)
        return self.lift(result, computed=True)

    def _examine(self, function: Any, arguments: Arguments, values: Arguments, answer: Any) -> None:
        """Stop if an answer may rest on rounding, or on how the plain `values` are written."""
        name = f"`{name_of(function)}`"
        if package_of(function) == OURS:
            has_symbols = map(self._has_symbols, (*values, answer))
            if answer is not None and (any(map(varies, arguments)) or any(has_symbols)):
                ambiguous(name)
            if _differ_as_floats(function, values, answer):
                stop("`==` allows floats no rounding: ask `<=` both ways")
        elif _may_round(function, values):
            stop(f"{name} may round")
        elif list(_forms_in(values)):
            ambiguous(name)

    def _has_symbols(self, x: object) -> bool:
        """An object from outside may be large, and is searched only once."""
        searched = self._searched if id(x) in self.lifted else {}
        if id(x) not in searched:
            searched[id(x)] = any(each.free_symbols for each in _forms_in(x))
        return searched[id(x)]


def _differ_as_floats(function: Any, values: Arguments, answer: Any) -> bool:
    """Has `==` told two containers apart, where rounding alone would do that?"""
    is_unequal = getattr(function, "__name__", "") == "__eq__" and answer is False
    return is_unequal and any(isinstance(x, scalars.Holder) and not x._exact_ for x in values)


def _target(view: View, lower: Callable[[Any], Any]) -> Any:
    """The object behind a view. One that the copy has made is made now, from its fields."""
    _, kind, target, fields = subject(view)
    if target is UNMADE:
        target = object.__new__(kind)
        for name, value in fields.items():
            object.__setattr__(target, name, lower(value))
    return target


def _values_mapped(change: Callable[[Any], Any], named: Mapping[str, Any]) -> Options:
    return {name: change(value) for name, value in named.items()}


def _contents_mapped(change: Callable[[Any], Any], x: Any) -> Iterator[Any]:
    """The elements of a collection, or the keys and values of a dictionary, each changed."""
    if isinstance(x, dict):
        return ((change(key), change(value)) for key, value in x.items())
    return map(change, x)


def _is_plain_error(x: object) -> bool:
    is_error = isinstance(x, type) and issubclass(x, BaseException)
    return is_error and x.__module__ in ("builtins", errors.__name__)


def _is_discrete(x: object) -> bool:
    """Is it an answer such as yes, three or a list, which could jump as a number moves?"""
    kinds = (numbers.Integral, np.bool_, str, tuple, list, set, frozenset, Mapping)
    is_truth = x is None or x is sympy.true or x is sympy.false
    return is_truth or isinstance(x, kinds) or (isinstance(x, np.ndarray) and x.dtype.kind in "biu")


def _forms_in(x: object) -> Iterator[Any]:
    """Its symbols and irrational constants, which can be written in many ways."""
    return (each for each in leaves(x) if is_expression(each) and not each.is_Number)


def _may_round(function: Any, arguments: Any) -> bool:
    """Is it a library's decision about floats, whose margin cannot be seen?"""
    is_numerical = str(getattr(function, "__module__", "")).startswith(("scipy", "numpy.linalg"))
    is_tolerant = any(function is each for each in (np.isclose, np.allclose, math.isclose))
    return is_numerical or is_tolerant or not scalars.is_exact(arguments)
