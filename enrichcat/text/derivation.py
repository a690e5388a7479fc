"""One instance of Theorem 5.1, written out as a derivation, in plain text and in LaTeX."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from string import Template
from typing import Any, NamedTuple

from attrs import frozen

from .. import escape, scalars
from ..markers import Phrase, spell
from ..operators import PositiveOperator, loewner
from ..operators.order.decision import Square
from ..scalars import Scalar
from .category import TextCategory
from .containment import relating

SHOWN = 6  # squares in a sum, and entries in a square

# Each symbol in plain text and in LaTeX.
_SYMBOLS = {
    "L": ("𝓛", r"\mathcal{L}"),
    "D": ("𝓓", r"\mathcal{D}"),
    "G": ("𝓖", r"\mathcal{G}"),
    "hat": ("ρ̂", r"\hat\rho"),
    "rho": ("ρ", r"\rho"),
    "pi": ("π", r"\pi"),
    "tr": ("tr ", r"\operatorname{tr}"),
    "le": ("≤", r"\le"),
    "times": ("·", r"\cdot "),
    "dots": ("…", r"\cdots"),
    "star": ("*", "^*"),
    "indent": ("    ", r"\qquad "),
    "ket": ("|", r"\lvert "),
    "end": ("⟩", r"\rangle"),
}


class _Style(NamedTuple):
    symbols: Mapping[str, str]
    prose: str  # wraps the words that a template has between backticks
    words: Callable[[str], str]
    number: Callable[[Any], str]

    def fill(self, template: str, **values: str) -> str:
        parts = template.split("`")
        parts[1::2] = [self.prose % part for part in parts[1::2]]
        return Template("".join(parts)).substitute(self.symbols, **values)

    def phrase(self, s: object) -> str:
        return self.prose % "“" + self.words(spell(s)) + self.prose % "”"

    def factor(self, x: Scalar) -> str:
        shown = self.number(x)
        return f"({shown})" if " + " in shown or " - " in shown else shown


def _latex_number(x: Scalar) -> str:
    return escape.formula(scalars.to_sympy(x))


_TEXT = _Style({k: v for k, (v, _) in _SYMBOLS.items()}, "%s", escape.plain, str)
_LATEX = _Style({k: v for k, (_, v) in _SYMBOLS.items()}, r"\text{%s}", escape.latex, _latex_number)


@frozen(repr=False)
class Derivation:
    """Print it, or paste ``to_latex()`` into a document that loads amsmath."""

    name: str
    rho: Callable[[Phrase], PositiveOperator]
    text: TextCategory
    normalized: bool
    s: Phrase
    t: Phrase
    hom: Scalar  # 𝓛(s, t)

    def __repr__(self) -> str:
        return "\n".join(self._lines(_TEXT))

    def to_latex(self) -> str:
        """The derivation as a displayed formula."""
        lines = " \\\\\n".join(f"& {line}" for line in self._lines(_LATEX))
        return f"\\[\\begin{{aligned}}\n{lines}\n\\end{{aligned}}\\]"

    _repr_latex_ = to_latex

    def _lines(self, style: _Style) -> list[str]:
        s, t = map(style.phrase, (self.s, self.t))
        head = style.fill("`$name at `s = $s` and `t = $t", name=self.name, s=s, t=t)
        with scalars.scope(self.text.domain):
            return [head, *(self._unrelated(style) if self.hom == 0 else self._related(style))]

    def _unrelated(self, style: _Style) -> Iterator[str]:
        if self.text.order.leq(self.s, self.t):
            yield style.fill("$L(s,t) = 0`, since `$pi(t) = 0`: the phrase is unseen.`")
        else:
            yield style.fill("$L(s,t) = 0`, since `t` does not contain `s` in this sense.`")
            others = " or ".join(relating(self.s, self.t))
            advice = (
                "The containment $others would relate"
                if others
                else "No built-in containment relates"
            )
            yield style.fill(f"`{advice} them.`", others=others)
        yield style.fill("`No hom is below `0`, so the inequality holds.`")

    def _related(self, style: _Style) -> Iterator[str]:
        rho, text = self.rho, self.text
        A, B, k = rho(self.s), rho(self.t), style.number(self.hom)
        if not scalars.is_symbolic(text.index.total):  # or the line would be too long to read
            ps, pt = (style.number(text.probability(x)) for x in (self.s, self.t))
            yield style.fill("$pi(s) = $ps` and `$pi(t) = $pt", ps=ps, pt=pt)
        yield style.fill("`Since `s $le t`, `$L(s,t) = $pi(t)/$pi(s) = $k", k=k)
        a, b = (
            ("${rho}_s", "$L(s,t)$times${rho}_t") if self.normalized else ("${hat}_s", "${hat}_t")
        )
        decision = loewner(self.hom * B if self.normalized else B, A)
        if not decision:
            yield style.fill(f"`The inequality fails: `{a} - {b}` is not positive.`")
            return
        if (squares := decision.certificate) is None:
            yield style.fill(f"{a} - {b}` is positive, so `{b} $le {a}")
        else:
            yield style.fill(f"{a} - {b} = $sum", sum=_sum(style, squares))
            for i, square in enumerate(squares[:SHOWN], start=1):
                yield _vector(style, i, square)
            yield style.fill(f"`A sum of squares is positive, so `{b} $le {a}")
        yield from self._conclusion(style, A, B)

    def _conclusion(self, style: _Style, A: PositiveOperator, B: PositiveOperator) -> Iterator[str]:
        if self.normalized:
            homs, bound = "$G(${rho}_s,${rho}_t)", 1
        else:
            homs, bound = "$D(${hat}_s,${hat}_t)", scalars.divide(B.trace(), A.trace())
            ratio = "$tr${hat}_t/$tr${hat}_s"
            yield style.fill(f"{homs} = {ratio} = $bound", bound=style.number(bound))
        verdict = "Hence" if scalars.leq(self.hom, bound) else "It is false that"
        yield style.fill(f"`{verdict} `$L(s,t) $le {homs}")


def _sum(style: _Style, squares: Sequence[Square]) -> str:
    terms = [
        style.fill("$w${times}v_$i v_$i$star", w=style.factor(square.weight), i=str(i))
        for i, square in enumerate(squares[:SHOWN], start=1)
    ]
    if len(squares) > SHOWN:
        terms.append(style.fill("$dots` ($n squares)`", n=f"{len(squares):,}"))
    return " + ".join(terms) or "0"


def _vector(style: _Style, i: int, square: Square) -> str:
    entries = list(square.vector.items())
    terms = [
        style.fill("$x$ket$y$end", x="" if x == 1 else style.factor(x), y=style.words(spell(y)))
        for y, x in entries[:SHOWN]
    ]
    terms += [style.fill("$dots")] * (len(entries) > SHOWN)
    line = style.fill("${indent}v_$i = $sum", i=str(i), sum=" + ".join(terms))
    if square.context is None:
        return line
    return line + style.fill("`, from the context `$c", c=style.phrase(square.context))
