"""A diagram that Graphviz has laid out, as TikZ. Each label is read from the attribute `texlbl`."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from ..errors import TooLarge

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


def tikz(layout: Item) -> str:
    items = {item["_gvid"]: item for item in layout.get("objects", []) if "texlbl" in item}
    nodes = [item for item in items.values() if "pos" in item]
    x = SCALE * max([1, *map(_crowding, nodes)])
    if max(_points(layout["bb"])[1].real * x, _points(layout["bb"])[1].imag) > MAX_POINTS:
        raise TooLarge("this diagram is larger than TeX can measure: draw fewer objects")
    edges = [edge for edge in layout.get("edges", []) if edge.get("style") != "invis"]
    lines = [
        *(line for item in items.values() if "bb" in item for line in _panel(item)),
        *map(_node, nodes),
        *(_edge(edge, items[edge["tail"]], items[edge["head"]]) for edge in edges),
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


def _edge(edge: Item, tail: Item, head: Item) -> str:
    """It runs between the nodes' names, so that it follows a node that is moved by hand."""
    style = "<->" if edge.get("dir") == "both" else "->"
    style += ", extra" if edge.get("style") == "dashed" else ""
    [start], [end] = _points(tail["pos"]), _points(head["pos"])
    curve = _points(re.sub(r"[se],\S+", "", edge["pos"]))  # without the arrows' tips
    a, b = f"({tail['name']})", f"({head['name']})"
    hom = f" node[hom] {{{edge['texlbl']}}}" if edge.get("texlbl") else ""
    if a != b and all(_distance(point, start, end) <= STRAIGHT for point in curve):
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
