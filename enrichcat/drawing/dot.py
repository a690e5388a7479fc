"""Diagrams, written in the DOT language and laid out by Graphviz, and their layout as TikZ."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from attrs import frozen

from .. import scalars
from ..errors import EnrichcatError, MissingDependency, TooLarge, require
from .files import DIAGRAMS, DPI, Target, save
from .hasse import Arrow, Category, Homs, arrows, hasse, is_preorder
from .labels import BLUE, GREY, INK, PALE, PEACH, name, typeset, value

Graph: TypeAlias = Any  # graphviz.Digraph, which is optional and has no types

FONT = {"fontname": "Helvetica", "fontcolor": INK}

Item: TypeAlias = dict[str, Any]  # a graph, a panel, a node or an edge, in Graphviz's JSON

SCALE = 0.8  # TeX's points for one of Graphviz's, whose type is larger
LETTER = 5.0  # about the width of a character, in points
STRAIGHT = 7  # the furthest that a curve may stray, to be drawn as a line
MAX_POINTS = 16_000  # about the largest length that TeX has

STYLES = (
    ">=stealth",
    "object/.style={inner sep=3pt, align=center}",
    r"hom/.style={font=\small, fill=white, inner sep=1.5pt}",
    "centre/.style={draw, rounded corners}",
    "extra/.style={dashed, orange!80!black}",
    "panel/.style={gray, rounded corners}",
)


class Label(NamedTuple):
    """What a node says: as plain text, and as LaTeX."""

    text: str
    latex: str

    @classmethod
    def of(cls, thing: object) -> "Label":
        return cls(name(thing), f"${typeset(thing)}$")


@frozen(repr=False)
class Diagram:
    """A Graphviz picture, which shows itself in a notebook.

    Parameters
    ----------
    source
        Its text in the DOT language.

    Examples
    --------
    >>> from enrichcat import FiniteCategory, display
    >>> diagram = display.draw_category(FiniteCategory.free({("a", "b"): 0.5}))
    >>> "a0 -> a1" in diagram.source
    True
    """

    source: str

    def render(self, format: str) -> bytes:
        """The picture as ``"svg"``, ``"png"``, ``"pdf"`` or, in TikZ, ``"tex"``.

        >>> b"<svg" in Diagram("digraph { a -> b }").render("svg")
        True
        """
        if format == "tex":
            return tikz(json.loads(self.render("json0"))).encode()
        graphviz = require("graphviz", "draw")
        source = self.source.replace("{", f"{{ dpi={DPI}", 1) if format == "png" else self.source
        try:
            return bytes(graphviz.pipe("dot", format, source.encode(), quiet=True))
        except graphviz.ExecutableNotFound:
            raise MissingDependency(
                "this needs Graphviz's program dot: run `apt install graphviz`, "
                "`brew install graphviz` or `winget install graphviz`"
            ) from None
        except graphviz.CalledProcessError as error:
            cause = " ".join(error.stderr.decode(errors="replace").split())
            raise EnrichcatError(f"Graphviz could not draw this: {cause:.200}") from error

    def save(self, path: Target) -> None:
        """Write an SVG, a PNG, a PDF or TikZ, by the path's suffix.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     Diagram("digraph { a -> b }").save(f"{folder}/arrow.svg")
        """
        save(path, self.render, DIAGRAMS)

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()

    def __repr__(self) -> str:
        return "<Diagram: save(path) writes it as SVG, PNG, PDF or TikZ>"


def hasse_diagram(category: Category, objects: Sequence[object], centred: bool = False) -> Diagram:
    """The diagram of these objects. If it is centred, the first stands out."""
    graph = new_graph(upwards=is_preorder(category))
    with scalars.scope(category.domain):
        add_nodes(graph, "a", map(Label.of, objects), centred)
        if hasattr(category, "_quiver_"):  # its homs have many arrows each
            for a, b, f in category.restrict(objects)._quiver_():
                ends = (f"a{objects.index(end)}" for end in (a, b))
                graph.edge(*ends, _literal(f" {name(f)} "), texlbl=f"${typeset(f)}$")
        else:
            homs = arrows(category, objects)
            add_edges(graph, "a", homs, hasse(category.base, homs))
    return Diagram(graph.source)


def new_graph(upwards: bool) -> Graph:
    direction = {"rankdir": "BT" if upwards else "LR", "ranksep": "0.35" if upwards else "0.3"}
    box = {"shape": "box", "style": "rounded,filled", "height": "0.3"}
    return require("graphviz", "draw").Digraph(
        graph_attr={**FONT, **direction, "nodesep": "0.22", "pad": "0.1"},
        node_attr={**FONT, **box, "color": BLUE, "fillcolor": PALE, "fontsize": "12"},
        edge_attr={**FONT, "color": GREY, "fontsize": "10", "arrowsize": "0.7"},
    )


def _literal(text: str) -> object:
    """Graphviz would read backslashes, entities and angle brackets."""
    return require("graphviz", "draw").escape(text.replace("&", "&amp;"))


def add_nodes(graph: Graph, prefix: str, labels: Iterable[Label], centred: bool) -> None:
    for i, label in enumerate(labels):
        style = {"penwidth": "2", "fillcolor": PEACH} if centred and i == 0 else {}
        graph.node(f"{prefix}{i}", _literal(label.text), texlbl=label.latex, **style)


def add_edges(graph: Graph, prefix: str, homs: Homs, drawn: Sequence[Arrow], **style: str) -> None:
    """Opposite arrows with one hom share a line. A truth value needs no label."""
    among = set(drawn)
    for i, j in drawn:
        hom = homs[i, j]
        both = i != j and (j, i) in among and homs[j, i] == hom
        if not both or i < j:
            said = {"label": _literal(f" {value(hom)} "), "texlbl": f"${typeset(hom)}$"}
            labels = {} if isinstance(hom, bool | np.bool_) else said
            ends = f"{prefix}{i}", f"{prefix}{j}"
            graph.edge(*ends, dir="both" if both else None, **labels, **style)


def tikz(layout: Item) -> str:
    """Graphviz's layout as a ``tikzpicture``. Each label is read from the attribute `texlbl`."""
    items = {item["_gvid"]: item for item in layout.get("objects", []) if "texlbl" in item}
    nodes = [item for item in items.values() if "pos" in item]
    x = SCALE * max([1, *map(_crowding, nodes)])
    if max(_points(layout["bb"])[1].real * x, _points(layout["bb"])[1].imag) > MAX_POINTS:
        raise TooLarge("this diagram is larger than TeX can measure: draw fewer objects")
    edges = [edge for edge in layout.get("edges", []) if edge.get("style") != "invis"]
    twins = Counter(map(_ends, edges))
    lines = [
        *(line for item in items.values() if "bb" in item for line in _panel(item)),
        *map(_node, nodes),
        *(_edge(e, items[e["tail"]], items[e["head"]], twins[_ends(e)] == 1) for e in edges),
    ]
    options = ",\n    ".join([f"x={x:.2f}pt, y={SCALE}pt", *STYLES])
    return "\n  ".join([rf"\begin{{tikzpicture}}[{options}]", *lines]) + "\n\\end{tikzpicture}\n"


def _crowding(node: Item) -> float:
    """How many times wider the label is than its room, as when letters become code points."""
    lines = re.sub(r"\\[a-zA-Z]+|[{}$^_]", "", node["texlbl"]).split(r"\\")
    return LETTER * max(map(len, lines)) / (72 * SCALE * float(node["width"]))


def _panel(panel: Item) -> Iterator[str]:
    corner, opposite = _points(panel["bb"])
    yield rf"\draw[panel] {_at(corner)} rectangle {_at(opposite)};"
    yield rf"\node at {_at(*_points(panel['lp']))} {{{panel['texlbl']}}};"


def _node(node: Item) -> str:
    style = "object, centre" if node.get("penwidth") == "2" else "object"
    return rf"\node[{style}] ({node['name']}) at {_at(*_points(node['pos']))} {{{node['texlbl']}}};"


def _ends(edge: Item) -> frozenset[int]:
    return frozenset({edge["tail"], edge["head"]})


def _edge(edge: Item, tail: Item, head: Item, is_alone: bool) -> str:
    """It runs between the nodes' names, so that it follows a node that is moved by hand."""
    style = "<->" if edge.get("dir") == "both" else "->"
    style += ", extra" if edge.get("style") == "dashed" else ""
    [start], [end] = _points(tail["pos"]), _points(head["pos"])
    curve = _points(re.sub(r"[se],\S+", "", edge["pos"]))  # without the arrows' tips
    a, b = f"({tail['name']})", f"({head['name']})"
    hom = f" node[hom] {{{edge['texlbl']}}}" if edge.get("texlbl") else ""
    if a != b and is_alone and all(_distance(point, start, end) <= STRAIGHT for point in curve):
        return rf"\draw[{style}] {a} --{hom} {b};"
    stops = [*map(_at, curve[3:-1:3]), b]
    middles = [(p + q) / 2 for p, q in zip(curve[1::3], curve[2::3], strict=True)]
    labelled = min(range(len(stops)), key=lambda i: abs(middles[i] - (start + end) / 2))
    path = [
        f" .. controls {_at(p)} and {_at(q)} ..{hom if i == labelled else ''} {stop}"
        for i, (p, q, stop) in enumerate(zip(curve[1::3], curve[2::3], stops, strict=True))
    ]
    return rf"\draw[{style}] {a}{''.join(path)};"


def _distance(point: complex, start: complex, end: complex) -> float:
    """From the line through two others."""
    return abs(((point - start) / (end - start)).imag * (end - start))


def _points(text: str) -> list[complex]:
    numbers = list(map(float, text.replace(",", " ").split()))
    return list(map(complex, numbers[::2], numbers[1::2]))


def _at(point: complex) -> str:
    return f"({point.real:.0f}, {point.imag:.0f})"
