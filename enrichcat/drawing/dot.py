"""Diagrams, written in the DOT language and laid out by Graphviz."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from attrs import frozen

from .. import scalars
from ..errors import EnrichcatError, MissingDependency, require
from . import files
from .hasse import Arrow, Category, Homs, arrows, hasse, is_preorder
from .style import BLUE, GREY, INK, PALE, PEACH, name, value
from .tikz import tikz
from .typesetting import typeset

Graph: TypeAlias = Any  # graphviz.Digraph, which is optional and has no types

FONT = {"fontname": "Helvetica", "fontcolor": INK}


class Label(NamedTuple):
    """What a node says: as plain text, and as LaTeX."""

    text: str
    latex: str

    @classmethod
    def of(cls, thing: object) -> "Label":
        return cls(name(thing), f"${typeset(thing)}$")


@frozen(repr=False)
class Diagram:
    """A Graphviz picture. ``source`` is its text in the DOT language."""

    source: str

    def render(self, format: str) -> bytes:
        """The picture as ``"svg"``, ``"png"``, ``"pdf"`` or, in TikZ, ``"tex"``."""
        if format == "tex":
            return tikz(json.loads(self.render("json0"))).encode()
        graphviz = require("graphviz", "draw")
        source = self.source
        if format == "png":
            source = source.replace("{", f"{{ dpi={files.DPI}", 1)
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

    def save(self, path: files.Target) -> None:
        """Write an SVG, a PNG, a PDF or TikZ, by the path's suffix."""
        files.save(path, self.render, files.DIAGRAMS)

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()

    def __repr__(self) -> str:
        return "<Diagram: save(path) writes it as SVG, PNG, PDF or TikZ>"


def hasse_diagram(category: Category, objects: Sequence[object], centred: bool = False) -> Diagram:
    """The diagram of these objects. If it is centred, the first stands out."""
    graph = new_graph(upwards=is_preorder(category))
    with scalars.scope(category.domain):
        homs = arrows(category, objects)
        add_nodes(graph, "a", map(Label.of, objects), centred)
        add_edges(graph, "a", homs, hasse(category.base, homs))
    return Diagram(graph.source)


def new_graph(upwards: bool) -> Graph:
    direction = (
        {"rankdir": "BT", "ranksep": "0.35"} if upwards else {"rankdir": "LR", "ranksep": "0.3"}
    )
    return require("graphviz", "draw").Digraph(
        graph_attr={**FONT, **direction, "nodesep": "0.22", "pad": "0.1"},
        node_attr={
            **FONT,
            "shape": "box",
            "style": "rounded,filled",
            "color": BLUE,
            "fillcolor": PALE,
            "fontsize": "12",
            "height": "0.3",
        },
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
