"""Users' words, made safe to print in a terminal and to paste into LaTeX."""

import re
import unicodedata
from itertools import groupby

# Those that reorder the text around them, and the two that XML forbids.
_UNSAFE = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff")
_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
    tau upsilon phi chi psi omega"""
# What TeX reads as syntax, or its text fonts lack, as mathematics that MathJax also knows.
_SYMBOLS = {
    **{char: "\\" + char for char in "#$%&_{}"},
    **{char: f"{{{char}}}" for char in "<>|"},
    "\\": r"{\backslash}",
    "^": r"{\hat{\ }}",
    "~": r"{\sim}",
    '"': "{''}",
    "`": r"{\grave{\ }}",
    "…": r"{\ldots}",
    "␣": r"{\sqcup}",
    "∅": r"{\emptyset}",
    "∞": r"{\infty}",
    "⊥": r"{\bot}",
    "⊤": r"{\top}",
    "≤": r"{\leq}",
    "→": r"{\to}",
    "×": r"{\times}",
    **{
        unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}"): rf"{{\{name}}}"
        for name in _GREEK.split()
    },
}
# The characters past ASCII that pdflatex sets without a package.
_LATIN = frozenset(
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
    "ĀāĂăĆćČčĎďĒēĖėĚěĞğĪīİıŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŤťŪūŮůŰűŹźŻżŽž¡¿‘’“”–—"
)


def plain(text: str) -> str:
    r"""The text with its control codes, terminal escapes included, made visible.

    >>> print(plain("red\x1b[0m\n"))
    red\x1b[0m\n
    """
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_control(char) else char for char in text)


def _is_control(char: str) -> bool:
    return char in _UNSAFE or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")


def latex(text: str) -> str:
    r"""The text as upright LaTeX *for math mode*, good for both pdflatex and MathJax.

    A character that pdflatex cannot set appears as its code point.

    >>> print(latex("50% café"))
    \text{50}\%\text{ café}
    >>> print(latex("猫"))
    \text{[U+732B]}
    """
    parts = [
        "".join(_SYMBOLS[char] for char in run) if special else _text("".join(run))
        for special, run in groupby(plain(text), _SYMBOLS.__contains__)
    ]
    return "".join(parts) or _text("")


def _text(run: str) -> str:
    shown = (char if char.isascii() or char in _LATIN else f"[U+{ord(char):04X}]" for char in run)
    pieces = re.split(r"(?<=-)(?=-)|(?<=')(?=')", "".join(shown))  # TeX would join -- and ''
    return "".join(rf"\text{{{piece}}}" for piece in pieces)


def formula(x: object) -> str:
    r"""A number or a sympy expression as LaTeX for math mode, with its names kept as text.

    A Latin or Greek letter, with or without an index, is set as mathematics.

    >>> from sympy import Symbol
    >>> print(formula(Symbol("alpha_1") / Symbol("cost%")))
    \frac{\alpha_{1}}{{\text{cost}\%}}
    """
    import sympy
    from sympy.core.function import AppliedUndef

    expression = sympy.sympify(x, strict=True)
    calls = {call: sympy.Dummy() for call in expression.atoms(AppliedUndef)}
    names = {symbol: _name(symbol.name) for symbol in expression.atoms(sympy.Symbol)}
    for call, stand_in in calls.items():
        arguments = ", ".join(map(formula, call.args))
        names[stand_in] = rf"{_name(call.name)}\left({arguments}\right)"
    return str(sympy.latex(expression.xreplace(calls), symbol_names=names))


def _name(name: str) -> str:
    import sympy
    from sympy.core.alphabets import greeks

    letter = "|".join(["[A-Za-z]", *greeks, *map(str.title, greeks)])
    if re.fullmatch(f"({letter})(_?[0-9]+|_[A-Za-z])?", name):
        return str(sympy.latex(sympy.Symbol(name)))
    if indexed := re.fullmatch(f"({letter})_(.+)", name):
        return f"{_name(indexed[1])}_{{{latex(indexed[2])}}}"
    return f"{{{latex(name)}}}"
