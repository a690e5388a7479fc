"""Tensor diagrams, in the paper's notation.

A tensor is a shape with one leg a site. Joined legs are summed over, a loose leg is an index,
and a leg that ends in a word is fixed at that word.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ..drawing.labels import BLUE, GREY, INK, ORANGE, PALE, PEACH, name
from ..errors import InvalidInput
from ..markers import Word

if TYPE_CHECKING:
    from ..text import State, TextCategory
    from .canvas import Plot

TOP, THICK, LEG = 1.25, 0.25, 0.55  # the height of ψ's centre, half its thickness, a leg's length


def draw_state(state: "State") -> "Plot":
    """The tensor diagram of ψ, with a loose leg for each site.

    Parameters
    ----------
    state
        A corpus, or any other state.

    Examples
    --------
    >>> import enrichcat as ec
    >>> corpus = ec.Corpus.from_sequences(["black dog barks"])
    >>> [label.get_text() for label in draw_state(corpus).axes[0].texts]
    ['ψ', '0', '1', '2']
    """
    sketch = _Sketch(_checked(state).length, rows=1)
    sketch.tensor(TOP, "ψ")
    for site in range(state.length):
        sketch.loose(site, TOP, -1)
    return sketch.plot


def draw_density(
    state: "State", sites: int | Iterable[int], given: Mapping[int, Word] | None = None
) -> "Plot":
    """The diagram of ``reduced_density(sites, given)``: ψ and ψ*, joined at the other sites.

    Parameters
    ----------
    state
        A corpus, or any other state.
    sites
        The site, or the sites, whose legs stay loose.
    given
        {site: word}, for legs that are fixed at a word.

    Examples
    --------
    >>> import enrichcat as ec
    >>> corpus = ec.Corpus.from_sequences(["black dog barks"])
    >>> [label.get_text() for label in draw_density(corpus, 2).axes[0].texts]
    ['ψ', '2', 'ψ*', '2']
    """
    opened, given = _checked(state).sites(sites), given or {}
    pins = dict(zip(state.sites(given), given.values(), strict=True))
    if not opened or not pins.keys().isdisjoint(opened):
        raise InvalidInput("a reduced density needs an open site, and cannot pin a word to one")
    return _density(state.length, opened, pins).plot


def draw_phrase(text: "TextCategory", phrase: Any) -> "Plot":
    """The diagram of ρ̂_s. A phrase with no fixed place is a projector on the whole context.

    Parameters
    ----------
    text
        The category, which says where a phrase lies and which sites are open.
    phrase
        The phrase s, as a string or a tuple of words.

    Examples
    --------
    >>> import enrichcat as ec
    >>> corpus = ec.Corpus.from_sequences(["black dog barks"])
    >>> [label.get_text() for label in draw_phrase(ec.TextCategory(corpus), "dog").axes[0].texts]
    ['ψ', 'dog', '2', 'ψ*', 'dog', '2']
    """
    from ..text import TextCategory
    from ..text.containment import PREFIX, SUFFIX

    if not isinstance(text, TextCategory):
        raise InvalidInput(f"draw_phrase needs a TextCategory, not {type(text).__name__}")
    text.operator(s := text.canonical(phrase))  # an unseen phrase has none
    length, opened = text.state.length, text.open_sites
    closed = [site for site in range(length) if site not in opened]
    if text.containment in (SUFFIX, PREFIX):
        places = closed[-len(s) :] if text.containment == SUFFIX else closed[: len(s)]
        return _density(length, opened, dict(zip(places, s, strict=True))).plot
    sketch = _density(length, opened, {})
    sketch.box(closed[0], closed[-1], 0, ORANGE, PEACH)
    sketch.word((closed[0] + closed[-1]) / 2, 0, f"contains “{name(s)}”")
    return sketch.plot


def _checked(state: "State") -> "State":
    from ..text import State

    if not isinstance(state, State):
        raise InvalidInput(f"a tensor diagram needs a Corpus, not {type(state).__name__}")
    return state


def _density(length: int, opened: tuple[int, ...], pins: Mapping[int, Word]) -> "_Sketch":
    sketch = _Sketch(length, rows=2, widest=max((len(name(w)) for w in pins.values()), default=0))
    for side, label in ((1, "ψ"), (-1, "ψ*")):
        sketch.tensor(side * TOP, label)
        for site in range(length):
            if site in opened:
                sketch.loose(site, side * TOP, side)
            elif site in pins:
                sketch.leg(site, side * TOP, side * 0.35)
                bubble = {"boxstyle": "round,pad=0.3", "fc": PEACH, "ec": ORANGE}
                sketch.word(site, side * 0.35, name(pins[site]), bbox=bubble)
            else:
                sketch.leg(site, side * TOP, 0)
    return sketch


class _Sketch:
    """Site k is at x = k."""

    def __init__(self, length: int, rows: int, widest: int = 0) -> None:
        from .canvas import Plot

        low, high = (0, TOP + 0.4) if rows == 1 else (-TOP - 1.2, TOP + 1.2)
        pitch = max(0.7, 0.25 + 0.1 * widest)  # inches
        self.length, self.plot = length, Plot(figsize=(pitch * length, 0.6 * (high - low)))
        self.axes = self.plot.add_axes((0, 0, 1, 1), xlim=(-0.5, length - 0.5), ylim=(low, high))
        self.axes.set_axis_off()

    def box(self, first: int, last: int, y: float, edge: str, fill: str) -> None:
        from .canvas import FancyBboxPatch

        corner, size = (first - 0.35, y - THICK), (last - first + 0.7, 2 * THICK)
        style = "round,pad=0,rounding_size=0.12"
        self.axes.add_patch(FancyBboxPatch(corner, *size, boxstyle=style, ec=edge, fc=fill, lw=1.5))

    def tensor(self, y: float, label: str) -> None:
        self.box(0, self.length - 1, y, BLUE, PALE)
        self.word((self.length - 1) / 2, y, label, fontsize=13)

    def leg(self, site: int, start: float, end: float) -> None:
        self.axes.plot([site, site], [start, end], color=INK, lw=1.5, zorder=0)

    def loose(self, site: int, y: float, direction: int) -> None:
        self.leg(site, y, end := y + direction * (THICK + LEG))
        self.word(site, end + direction * 0.2, str(site), color=GREY, fontsize=9)

    def word(self, x: float, y: float, text: str, **style: Any) -> None:
        self.plot.literal(self.axes.text(x, y, text, ha="center", va="center", **style))
