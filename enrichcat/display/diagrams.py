"""Categories and functors as Hasse diagrams, laid out by Graphviz."""

from collections.abc import Iterator
from typing import Any

from .. import scalars
from ..drawing.dot import Diagram, Graph, Label, add_edges, add_nodes, hasse_diagram, new_graph
from ..drawing.hasse import Arrow, arrows, hasse, is_preorder
from ..drawing.style import GREY, ORANGE, checked_limit, name
from ..drawing.typesetting import typeset
from ..errors import InvalidInput
from ..theory import EnrichedCategory, EnrichedFunctor
from . import order
from .order import MAX_OBJECTS


def draw_category(category: EnrichedCategory, around: Any = None, *, limit: int = 12) -> Diagram:
    """The Hasse diagram, with homs as labels: of all objects, or of one and its neighbours.

    >>> from enrichcat import FiniteCategory
    >>> chain = FiniteCategory.free({("a", "b"): 0.5, ("b", "c"): 0.5})
    >>> draw_category(chain).source.count("->")
    2
    """
    if not isinstance(category, EnrichedCategory):
        raise InvalidInput(f"draw_category needs a category, not {type(category).__name__}")
    with scalars.scope(category.domain):
        objects = order.chosen(category, around, checked_limit(limit, MAX_OBJECTS))
    return hasse_diagram(category, objects, centred=around is not None)


def draw_functor(functor: EnrichedFunctor, around: Any = None, *, limit: int = 8) -> Diagram:
    """The source beside its image. Arrows that only the image has are orange and dashed.

    Around a phrase, a density functor also shows what ``below`` and ``above`` find.
    """
    if not isinstance(functor, EnrichedFunctor):
        raise InvalidInput(f"draw_functor needs a functor, not {type(functor).__name__}")
    C, D = functor.source, functor.target
    graph = new_graph(upwards := is_preorder(C))
    with scalars.scope(functor.domain):
        objects = _with_relatives(functor, around, checked_limit(limit, MAX_OBJECTS))
        images = list(map(functor, objects))
        ours, theirs = arrows(C, objects), arrows(D, images)
        covers = hasse(C.base, ours)
        twins = [images.index(image) for image in images]  # the first with the same image
        shared = [arrow for arrow in covers if arrow in theirs]
        extra = order.additions(D.base, theirs, ours, shared, twins)
        labels = _image_names(functor, objects, images, twins)
        frame = {"style": "rounded", "color": GREY, "labelloc": "b" if upwards else "t"}  # on top
        with graph.subgraph(name="cluster_source") as panel:
            panel.attr(label="source", texlbl="source", **frame)
            add_nodes(panel, "a", map(Label.of, objects), centred=around is not None)
            add_edges(panel, "a", ours, covers)
        with graph.subgraph(name="cluster_image") as panel:
            title = "image (dashed: arrows that the source lacks)" if extra else "image"
            panel.attr(label=title, texlbl=title, **frame)
            add_nodes(panel, "b", labels, centred=around is not None)
            add_edges(panel, "b", theirs, shared)
            add_edges(panel, "b", theirs, extra, color=ORANGE, fontcolor=ORANGE, style="dashed")
    if not upwards:
        _side_by_side(graph, len(objects), covers, [*shared, *extra])
    return Diagram(graph.source)


def to_tikz(thing: EnrichedCategory | EnrichedFunctor | Diagram) -> str:
    """The diagram of a category or a functor, as a ``tikzpicture``. It needs tikz and amsmath.

    For a neighbourhood, pass what ``draw_category`` or ``draw_functor`` returns.
    """
    if isinstance(thing, EnrichedFunctor):
        thing = draw_functor(thing)
    elif isinstance(thing, EnrichedCategory):
        thing = draw_category(thing)
    elif not isinstance(thing, Diagram):
        raise InvalidInput(
            f"to_tikz needs a category, a functor or a diagram of one, not {type(thing).__name__}"
        )
    return thing.render("tex").decode()


def _side_by_side(graph: Graph, count: int, left: list[Arrow], right: list[Arrow]) -> None:
    """Unseen arrows, from where the left panel ends to where the right one begins."""
    graph.node("gap", "", shape="point", style="invis")
    graph.attr("edge", style="invis")
    every = set(range(count))
    sinks, sources = every - {a for a, _ in left}, every - {b for _, b in right}
    graph.edges((f"a{i}", "gap") for i in sorted(sinks or every))
    graph.edges(("gap", f"b{i}") for i in sorted(sources or every))


def _with_relatives(functor: EnrichedFunctor, around: Any, limit: int) -> list[Any]:
    from ..text import DensityFunctor

    relatives: list[Any] = []
    if around is not None and isinstance(functor, DensityFunctor) and not functor.domain:
        above = list(functor.above(around, limit))[: limit // 4]
        relatives = list(dict.fromkeys([*above, *functor.below(around, limit)]))[: limit // 2]
    near = order.chosen(functor.source, around, limit - len(relatives))
    return near + [t for t in relatives if t not in near]


def _image_names(
    functor: EnrichedFunctor, objects: list[Any], images: list[Any], twins: list[int]
) -> Iterator[Label]:
    """An operator is too large to print, so it is named after its object."""
    from ..operators import PositiveOperator
    from ..text import DensityFunctor

    F = Label("F", "F")
    if isinstance(functor, DensityFunctor):
        F = Label("ρ", r"\rho") if functor.normalized else Label("ρ̂", r"\hat\rho")
    for i, (a, image, twin) in enumerate(zip(objects, images, twins, strict=True)):
        if not isinstance(image, PositiveOperator):
            yield Label(f"{name(a)} ↦ {name(image)}", rf"${typeset(a)} \mapsto {typeset(image)}$")
            continue
        equals = [a] if twin == i else [a, objects[twin]]
        text = "\n= ".join(f"{F.text}({name(x)})" for x in equals)
        latex = r"$ \\ $= ".join(f"{F.latex}({typeset(x)})" for x in equals)
        yield Label(text, f"${latex}$")
