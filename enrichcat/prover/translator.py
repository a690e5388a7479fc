"""The table through which every value passes, on its way into the copy of a function and out.

| a function names | its copy gets |
|---|---|
| a number, a sympy expression | a symbolic number |
| a string, `None`, a bool, a built-in exception | the same |
| a tuple, a list, a set, a dictionary | a read-only copy, whose contents pass through this table |
| anything else | a view, whose attributes pass through this table |

Calling a view calls its model, or the copy of a user's function. Any other call stops a strict
translator. A lenient one, which is for constants, makes the call and examines what it returns.
"""

import builtins
import math
import numbers
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from functools import cache, cached_property, partial
from inspect import getattr_static
from types import (
    CellType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

import numpy as np
import sympy

from .. import errors, scalars
from ..errors import Undecided
from ..scalars.exact import terms
from ..scalars.exact.terms import Term
from ..scalars.kinds import is_expression, leaves
from .bytecode import copy_of
from .formulas import Formula, Mutable, formula_of, signature
from .marks import BY_VALUE, MODELLED, SYMBOLIC, Compound
from .models import MODELS, PURE, Range, Unmodelled, decide, kind_of, stored_as
from .numbers import Expression, Number, Rounded, has_unknowns, of_float, plain
from .paths import Outcome, ambiguous, current, explore, stop
from .views import (
    CONVERSIONS,
    READ_ONLY,
    REFLECTED,
    UNMADE,
    WRITABLE,
    Record,
    Subject,
    View,
    is_record,
    subject,
    varies,
    view_of,
)

OURS = __name__.partition(".")[0]
LIBRARIES = {
    *(sys.stdlib_module_names - {"functools"}),  # whose `total_ordering` is worth translating
    *("sympy", "mpmath", "flint", "numpy", "scipy", "pandas", "networkx"),
}
MAX_VIEWS = 50_000  # that a lenient translator remembers from one run to the next

_MISSING = object()
_UNCHANGED = {type(None), bool, str, bytes, type(NotImplemented), type(...)}
_CACHED = type(cache(id))
_NOTING = scalars.noting(id).__code__


class _Symbolic(Exception):
    """A value that has no plain form."""


class Translator:
    """It keeps the copies and the formulas of one check."""

    def __init__(self, *, strict: bool) -> None:
        self.strict = strict
        self.may_differ = self.has_rounded = False
        self.improvised = ""  # what a lenient translator has done that a strict one would not
        self.hashed: set[Term] = set()
        self.formulas: dict[tuple[FunctionType, Hashable], Formula | None] = {}
        self._lifted: dict[int, tuple[object, Any]] = {}  # by id: the original, and its view
        self._originals: dict[int, object] = {}  # of the read-only collections, by their ids
        self._copies: dict[FunctionType, _Copy] = {}
        self._searched: dict[int, bool] = {}  # by id, whether an object has symbols
        self._calls: list[tuple[FunctionType, Any]] = []  # under way, each with its `self`

    def run(self, code: Callable[[], Any]) -> list[Outcome]:
        """What comes of the code on each path. This package's comparisons of symbols branch too."""
        if not self.strict:
            if len(self._lifted) > MAX_VIEWS:
                self.__init__(strict=False)  # type: ignore[misc]
            self.may_differ, self.has_rounded, self.improvised = False, False, ""

        def attempt() -> Any:
            self.hashed.clear()
            value = code()
            return ambiguous("a look-up") if self.hashed else value

        with scalars.along(decide) as seen:
            outcomes = explore(self, attempt)
        scalars.note(seen)
        return outcomes

    def improvise(self, what: str) -> None:
        self._unless_lenient(what)
        self.improvised = self.improvised or what

    def round(self, what: str) -> None:
        self._unless_lenient(what)
        self.has_rounded = True

    def _unless_lenient(self, what: str) -> None:
        if self.strict:
            users = [function for function, _ in self._calls if is_users(function)]
            stop(f"{what}, in {name_of(users[-1])}" if users else what)

    # Into the copy

    def lift(self, x: Any, *, computed: bool = False) -> Any:
        """What the copy gets for a value. One that a call has `computed` is the copy's own."""
        kind = type(x)
        if kind in _UNCHANGED or (isinstance(x, type) and _is_plain_error(x)):
            return x
        if kind in (int, Fraction):
            return Number(x)
        if (known := self._lifted.get(id(x))) is not None:
            return known[1]
        if (number := _number(x, computed)) is not None:
            return number
        inside = partial(self.lift, computed=computed)
        if kind is MethodType:
            return MethodType(inside(x.__func__), inside(x.__self__))
        if kind is partial:
            return partial(inside(x.func), *inside(x.args), **_mapped(inside, x.keywords))
        if kind is range:
            return Range(x)
        if kind is FunctionType and x.__code__ is _NOTING:  # a view notes its object anyway
            return self.lift(x.__wrapped__)
        if kind is tuple or kind in READ_ONLY:
            items = _mapped(inside, x, inside) if kind is dict else map(inside, x)
            made = (READ_ONLY.get(kind, kind) if not computed else kind)(items)
            if computed:
                return made
            self._originals[id(made)] = x
        elif is_record(kind):
            made = self._record(kind, map(inside, x))
        else:
            scalars.note(*[x] * isinstance(x, scalars.Holder | scalars.Domain))
            made = view_of(self, kind, x)
        self._lifted[id(x)] = x, made
        return made

    def _record(self, kind: type, items: Any) -> Record:
        made = Record(items)
        made._subject = Subject(self, kind, UNMADE, {})
        return made

    # Out of it

    def lower(self, x: Any, evaluate: Callable[[Term], Term] = lambda x: x) -> Any:
        """The plain value, once its terms have been evaluated."""
        inside = partial(self.lower, evaluate=evaluate)
        if isinstance(x, Number):
            if has_unknowns(value := evaluate(x._read())):
                raise _Symbolic
            return float(value) if type(x) is Rounded else plain(value)
        if isinstance(x, View):
            _, kind, target, fields = subject(x)
            if target is UNMADE:
                target = object.__new__(kind)
                for name, value in fields.items():
                    object.__setattr__(target, name, inside(value))
            return target
        return self._lower_collection(x, inside)

    def _lower_collection(self, x: Any, inside: Callable[[Any], Any]) -> Any:
        kind = WRITABLE.get(type(x), type(x))
        if kind in _UNCHANGED or kind is int or isinstance(x, type | BaseException):
            return x
        if id(x) in self._originals and (not self.improvised or kind is tuple):
            return self._originals[id(x)]
        if kind is dict:
            self.hashed -= {key._term for key in x if isinstance(key, Number)}  # as in `subs`
            return _mapped(inside, x, inside)
        if kind in (tuple, list, set, frozenset):
            return kind(map(inside, x))
        if kind is Record:
            return tuple.__new__(subject(x).kind, map(inside, x))
        if kind is Range:
            return x._range
        if kind is slice:
            return slice(inside(x.start), inside(x.stop), inside(x.step))
        if kind is MethodType:
            return MethodType(inside(x.__func__), inside(x.__self__))
        if isinstance(x, Compound):
            return x.concrete(*inside(x.parts))
        if self.strict:  # it may hold anything
            raise _Symbolic
        if isinstance(x, Iterator):
            return map(inside, x)
        if callable(x):
            return lambda *given, **named: inside(x(*self.lift(given), **_mapped(self.lift, named)))
        return list(map(inside, x))  # the keys, the values or the items of a dictionary

    # What is done to a view

    def attribute(self, view: Any, name: str, after: type | None = None) -> Any:
        """As Python looks it up. With a class, the search starts after it, as `super` does."""
        _, kind, target, fields = subject(view)
        if name == "_make" and issubclass(kind, type) and is_record(target):
            return lambda items: view(*items)
        if issubclass(kind, ModuleType):
            return self.lift(getattr(target, name))
        if name in fields and after is None:
            return fields[name]
        if issubclass(kind, type):
            member = getattr_static(target, name, _MISSING)
            if member is not _MISSING and _inherited(target, name) is member:
                return self._bound(member, None, view)
        elif not isinstance(_inherited(kind, "__getattribute__"), FunctionType):
            member = _inherited(kind, name, after)
            is_overriding = hasattr(type(member), "__set__")
            own = {} if target is UNMADE or after or is_overriding else _attributes(target)
            if name in own:
                return self.lift(own[name])
            if member is not _MISSING:
                return self._bound(member, view, self.lift(kind))
            if (fallback := _inherited(kind, "__getattr__")) is not _MISSING:
                return self.lift(fallback)(view, name)
            raise AttributeError(f"{kind.__name__!r} object has no attribute {name!r}")
        return self.unmodelled(getattr, view, name)

    def _bound(self, member: Any, instance: Any, owner: Any) -> Any:
        if isinstance(member, staticmethod):
            return self.lift(member.__func__)
        if isinstance(member, classmethod):
            return MethodType(self.lift(member.__func__), owner)
        if not hasattr(type(member), "__get__") or (instance is None and callable(member)):
            return self.lift(member)
        if instance is not None and type(member) in (property, cached_property):
            return self.lift(member.fget if type(member) is property else member.func)(instance)
        if callable(member):
            return MethodType(self.lift(member), instance)
        if type(member) is MemberDescriptorType and instance is not None:  # one of `__slots__`
            return self.lift(member.__get__(subject(instance).target))
        return self.lift(type(member).__get__)(self.lift(member), instance, owner)

    def assign(self, view: View, name: str, value: Any) -> None:
        _, kind, target, _ = subject(view)
        if target is not UNMADE:
            self.improvise("assigning to an attribute keeps state")
        if isinstance(setter := _inherited(kind, "__setattr__"), FunctionType) and target is UNMADE:
            self.lift(setter)(view, name, value)
        else:
            self._store(view, name, value)

    def _store(self, view: View, name: str, value: Any) -> None:
        """`object.__setattr__`."""
        member = _inherited(subject(view).kind, name)
        if type(member) is property and member.fset:
            self.lift(member.fset)(view, value)
        elif hasattr(type(member), "__set__") and type(member) is not MemberDescriptorType:
            stop(f"setting `{name}` is not modelled")
        else:
            subject(view).fields[name] = value

    def operate(self, view: View, name: str, /, *arguments: Any, **options: Any) -> Any:
        _, kind, target, _ = subject(view)
        if name == "__call__":
            return self.call(view, arguments, options)
        if name == "__bool__" and issubclass(kind, sympy.Basic):  # which Python takes for true
            return self.lift(scalars.truth)(view)
        if (member := _inherited(kind, name)) is _MISSING:
            return _inherited(kind, "__len__") is _MISSING or len(view) > 0
        if member is None:
            raise TypeError(f"a {kind.__name__} has no {name}")
        if any(isinstance(x, Compound) and isinstance(target, x.kind) for x in arguments):
            return NotImplemented  # for the compound's reflected method to answer
        if name in REFLECTED and (other := kind_of(arguments[0])) and issubclass(other, kind):
            reflected = REFLECTED[name]  # which a subclass may have Python try first
            if _inherited(other, reflected) is not _inherited(kind, reflected):
                self.improvise(f"`{reflected}` of a subclass is not modelled")
        result = self._bound(member, view, self.lift(kind))(*arguments, **options)
        return self.lower(result) if name in CONVERSIONS else result

    # Calls

    def call(self, view: View, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        _, kind, function, _ = subject(view)
        if model := MODELS.get(id(function)):
            try:
                result = model(*arguments, **options)
                return Number(result) if type(result) is int else result
            except Unmodelled:
                return self.unmodelled(function, *arguments, **options)
            except TypeError as error:  # which the model may raise where Python would not
                return self._failed(error)
        if function is type and len(arguments) == 1:
            return self.lift(kind_of(arguments[0]) or self._type_of(arguments[0]))
        if arguments and isinstance(arguments[0], View) and subject(arguments[0]).target is UNMADE:
            if function is object.__setattr__:
                return self._store(*arguments)
            if function is vars:
                return subject(arguments[0]).fields
        if function is scalars.Memo.__call__ and not self._is_plain(arguments):
            return arguments[0].function(*arguments[1:])
        if function is __import__:
            return self.lift(__import__(*self.lower(arguments[:1]), fromlist=arguments[3]))
        if kind is FunctionType and (id(function.__code__) in SYMBOLIC or is_users(function)):
            return self._translate(function, arguments, options)
        if kind is _CACHED and _package(function) != OURS and not options:
            return self._remember(view, arguments)
        if issubclass(kind, type) and self._is_translatable(function, (arguments, options)):
            return self._construct(view, arguments, options)
        if isinstance(method := _inherited(kind, "__call__"), FunctionType):
            return self.lift(method)(view, *arguments, **options)
        return self.unmodelled(function, *arguments, **options)

    def _failed(self, error: TypeError) -> Any:
        self.improvise(f"a TypeError was raised ({error})")
        raise error

    def _type_of(self, x: Number) -> type:
        return stored_as(x) or stop("`type` asks how a number is stored")

    def _translate(
        self, function: FunctionType, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        """By the function's formula where it can have one, and else on the caller's path."""
        given = (arguments, tuple(options.items()))
        try:
            shape, varying = signature(given) if self.strict else (None, [])
        except Mutable:
            varying = []
        if varying and (key := (function, shape)) not in self.formulas:
            self.formulas[key] = None  # a call of itself is run on its path
            self.formulas[key] = formula_of(self, partial(self._run_copy, function), given)
        if varying and (formula := self.formulas[key]):
            return formula(varying)
        return self._run_copy(function, given)

    def _run_copy(self, function: FunctionType, given: Any) -> Any:
        arguments, options = given
        self._calls.append((function, arguments[0] if arguments else None))
        try:
            if function not in self._copies:
                self._copies[function] = _Copy(function, self.lift, partial(self._super, function))
            copy = self._copies[function]
            if objection := copy.objection(arguments):
                self.improvise(objection)
            return copy.function(*arguments, **dict(options))
        finally:
            self._calls.pop()

    def _super(self, function: FunctionType, *given: Any) -> Any:
        running, instance = self._calls[-1]
        if given or running is not function or not isinstance(instance, View):
            stop("this use of `super` is not modelled")
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        return _Super(partial(self.attribute, instance, after=cells["__class__"].cell_contents))

    def _remember(self, view: View, arguments: tuple[Any, ...]) -> Any:
        """`functools.cache` changes no value, but a recursion may need it to end in time."""
        function, results = self.lift(subject(view).target.__wrapped__), current().results
        try:
            shape, varying = signature(arguments)
        except Mutable:
            stop("a cache needs the value of its argument")
        if (key := (id(view), shape, *varying)) not in results:
            results[key] = function(*arguments)
        return results[key]

    def _is_translatable(self, kind: type, arguments: Any) -> bool:
        """Can its instances be made by running copies? Ours are, only of symbolic values."""
        if isinstance(_inherited(type(kind), "__call__"), FunctionType):
            return False
        if is_record(kind):
            return "_fields" in vars(kind) or _inherited(kind, "_fields") is not _MISSING
        if _inherited(kind, "__new__") is not vars(object)["__new__"]:
            return False
        if _package(kind) == OURS:
            return not self._is_plain(arguments)
        return _package(kind) not in LIBRARIES

    def _construct(self, view: View, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        kind = subject(view).target
        if is_record(kind):
            if "_fields" not in vars(next(c for c in kind.__mro__ if "__new__" in vars(c))):
                stop(f"the `__new__` of {kind.__name__} is not modelled")
            defaults = _mapped(self.lift, kind._field_defaults)
            unset = {
                name: defaults[name] for name in kind._fields[len(arguments) :] if name in defaults
            }
            return self._record(kind, kind(*arguments, **unset | options))
        made = view_of(self, kind, UNMADE)
        self.attribute(made, "__init__")(*arguments, **options)
        return made

    def _is_plain(self, x: Any) -> bool:
        try:
            self.lower(x)
        except _Symbolic:
            return False
        return True

    def unmodelled(self, function: Any, /, *arguments: Any, **options: Any) -> Any:
        """The function itself, on plain values, as far as its answer can be believed."""
        name, package = f"`{name_of(function)}`", _package(function)
        model, is_pure = MODELLED.get(id(function)), package == OURS or id(function) in PURE
        if (
            model
            and any(map(varies, arguments))
            and not any(isinstance(x, View) for x in arguments)
        ):
            return model(*arguments, **options)
        try:
            given, named = self.lower((arguments, options))
        except _Symbolic:
            if model:
                return model(*arguments, **options)
            self._unless_lenient(f"{name} is not modelled")
            stop(f"{name} is not modelled")
        if not is_pure:  # sympy is exact, and can be believed where Python's own run cannot
            (self._unless_lenient if package == "sympy" else self.improvise)(
                f"{name} is not modelled"
            )
        result = function(*given, **named)
        if _is_discrete(result) and id(function) not in BY_VALUE:
            values = (*given, *named.values())
            if package != OURS and _may_round(function, values):
                stop(f"{name} may round")
            if package != OURS and _has_forms(values, constants=True):
                ambiguous(name)
            is_answer = package == OURS and result is not None
            if is_answer and (
                any(map(varies, arguments)) or any(map(self._has_symbols, (*values, result)))
            ):
                ambiguous(name)
        return self.lift(result, computed=True)

    def _has_symbols(self, x: object) -> bool:
        """An object from outside may be large, and is searched only once."""
        if id(x) not in self._lifted:
            return _has_forms(x, constants=False)
        if id(x) not in self._searched:
            self._searched[id(x)] = _has_forms(x, constants=False)
        return self._searched[id(x)]


def _has_forms(x: object, *, constants: bool) -> bool:
    """Has it symbols, or if asked, irrational constants? Both can be written in many ways."""
    forms = (each for each in leaves(x) if is_expression(each) and not each.is_Number)
    return any(constants or each.free_symbols for each in forms)


def _may_round(function: Any, arguments: Any) -> bool:
    """Is it a library's decision about floats, whose margin cannot be seen?"""
    is_numerical = str(getattr(function, "__module__", "")).startswith(("scipy", "numpy.linalg"))
    is_tolerant = any(function is each for each in (np.isclose, np.allclose, math.isclose))
    return is_numerical or is_tolerant or not scalars.is_exact(arguments)


class _Copy:
    """A function, with all that it can name passed through the table."""

    def __init__(self, original: FunctionType, lift: Callable[[Any], Any], parent: Any) -> None:
        self._code = code = copy_of(original.__code__)
        names = vars(builtins) | original.__globals__
        scope = {name: lift(names[name]) for name in code.names if name in names}
        scope |= {name: parent for name in scope if names[name] is super}
        scope["__builtins__"] = {"__import__": lift(__import__)}
        cells = tuple(
            CellType() if cell == CellType() else CellType(lift(cell.cell_contents))
            for cell in original.__closure__ or ()
        )
        self.function = FunctionType(code.code, scope, None, lift(original.__defaults__), cells)
        self.function.__kwdefaults__ = _mapped(lift, original.__kwdefaults__ or {})
        singletons = (names.get(name) for name in code.singletons)
        self._compares_values = not all(
            isinstance(x, type) or x is NotImplemented for x in singletons
        )

    def objection(self, arguments: tuple[Any, ...]) -> str:
        has_self = bool(arguments) and isinstance(arguments[0], View)
        if self._compares_values or (self._code.compares_self and not has_self):
            return "`is` asks for an identity, which a number does not have"
        return self._code.objection


class _Super:
    def __init__(self, look_up: Callable[[str], Any]) -> None:
        self._look_up = look_up

    def __getattribute__(self, name: str) -> Any:
        return object.__getattribute__(self, "_look_up")(name)


def _number(x: Any, computed: bool) -> Any:
    if isinstance(x, np.bool_) or x is sympy.true or x is sympy.false:
        return bool(x)
    if isinstance(x, np.integer):
        return Number(int(x))
    if isinstance(x, float | np.floating) and x == x:
        return of_float(float(x), is_written=not computed and isinstance(x, float))
    if not (is_expression(x) and scalars.is_number(x)):
        return None
    if isinstance(value := scalars.scalar(x), float):
        return of_float(value, is_written=not computed)
    try:
        found = terms.from_sympy(x)
    except Undecided:
        return None
    scalars.note(x)
    return Expression(Fraction(found) if type(found) is int else found)


def _mapped(
    change: Callable[[Any], Any], x: Mapping[Any, Any], of_key: Any = str
) -> dict[Any, Any]:
    return {of_key(key): change(value) for key, value in x.items()}


def _inherited(kind: type, name: str, after: type | None = None) -> Any:
    classes = kind.__mro__[kind.__mro__.index(after) + 1 :] if after else kind.__mro__
    return next((vars(each)[name] for each in classes if name in vars(each)), _MISSING)


def _attributes(x: object) -> Mapping[str, Any]:
    return getattr(x, "__dict__", {})


def _package(x: Any) -> str:
    """Where a function or a class was defined. A copy of a module's names, as in a doctest, is not
    that module."""
    if isinstance(x, FunctionType):
        module = x.__globals__.get("__name__")
        is_module = _attributes(sys.modules.get(module)) is x.__globals__  # type: ignore[arg-type]
        return str(module).partition(".")[0] if is_module else ""
    owner = getattr(x, "__objclass__", x)
    module = getattr(owner, "__module__", None) or type(x).__module__
    is_there = not isinstance(x, type) or _attributes(sys.modules.get(module)).get(x.__name__) is x
    return str(module).partition(".")[0] if is_there or module == "builtins" else ""


def is_users(function: FunctionType) -> bool:
    return (package := _package(function)) != OURS and package not in LIBRARIES


def _is_plain_error(kind: type) -> bool:
    return issubclass(kind, BaseException) and kind.__module__ in ("builtins", errors.__name__)


def _is_discrete(x: object) -> bool:
    """Is it an answer such as yes, three or a list, which could jump as a number moves?"""
    kinds = (numbers.Integral, np.bool_, str, tuple, list, set, frozenset, Mapping)
    is_truth = x is None or x is sympy.true or x is sympy.false
    return is_truth or isinstance(x, kinds) or (isinstance(x, np.ndarray) and x.dtype.kind in "biu")


def name_of(function: Any) -> str:
    name = getattr(function, "__qualname__", None) or getattr(function, "__name__", None)
    return str(name or type(function).__name__).rpartition("<locals>.")[2]
