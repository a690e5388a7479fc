"""Categories and functors as Hasse diagrams, laid out by Graphviz."""

from collections.abc import Callable, Iterator, Mapping
from functools import cmp_to_key
from typing import Any

from .. import scalars
from ..drawing.dot import Diagram, Graph, Label, add_edges, add_nodes, hasse_diagram, new_graph
from ..drawing.hasse import (
    Arrow,
    Base,
    Homs,
    arrows,
    certainly_leq,
    few_objects,
    hasse,
    is_preorder,
)
from ..drawing.labels import GREY, ORANGE, checked_limit, name, typeset
from ..errors import InvalidInput, TooLarge, UnknownObject
from ..markers import Phrase
from ..theory import EnrichedCategory, EnrichedFunctor, VCategory
from ..theory.functors import require_ends
from ..theory.objects import listing

MAX_OBJECTS = 150  # in one diagram


def draw_category(category: EnrichedCategory, around: Any = None, *, limit: int = 12) -> Diagram:
    """The Hasse diagram, with homs as labels. An arrow that a path implies is left out.

    An ordinary category shows arrows that generate it, by name, and a linear one its basis.

    Parameters
    ----------
    category
        A category over any base, of up to 150 objects unless ``around`` is given.
    around
        An object. If it is given, only it and its neighbours are drawn.
    limit
        The most neighbours, which are those with the strongest homs to it and from it.

    Examples
    --------
    >>> from enrichcat import FiniteCategory
    >>> chain = FiniteCategory.free({("a", "b"): 0.5, ("b", "c"): 0.5})
    >>> draw_category(chain).source.count("->")
    2
    """
    if not isinstance(category, EnrichedCategory):
        raise InvalidInput(f"draw_category needs a category, not {type(category).__name__}")
    with scalars.scope(category.domain):
        objects = _chosen(category, around, checked_limit(limit, MAX_OBJECTS))
    return hasse_diagram(category, objects, centred=around is not None)


def draw_functor(functor: EnrichedFunctor, around: Any = None, *, limit: int = 8) -> Diagram:
    """The source beside its image. Arrows that only the image has are orange and dashed.

    Around a phrase, a density functor also shows what ``below`` and ``above`` find.

    Parameters
    ----------
    functor
        Any enriched functor.
    around
        An object. If it is given, only it and its neighbours are drawn.
    limit
        The most neighbours, which are those with the strongest homs to it and from it.

    Examples
    --------
    >>> from enrichcat import FiniteCategory
    >>> chain = FiniteCategory.free({("a", "b"): 0.5, ("b", "c"): 0.5})
    >>> "image" in draw_functor(chain.identity()).source
    True
    """
    if not isinstance(functor, EnrichedFunctor):
        raise InvalidInput(f"draw_functor needs a functor, not {type(functor).__name__}")
    require_ends(functor)
    C, D = functor.source, functor.target
    graph = new_graph(upwards := is_preorder(C))
    with scalars.scope(functor.domain):
        objects = _with_relatives(functor, around, checked_limit(limit, MAX_OBJECTS))
        images = list(map(functor, objects))
        ours, theirs = arrows(C, objects), arrows(D, images)
        covers = hasse(C.base, ours)
        twins = [images.index(image) for image in images]  # the first with the same image
        shared = [arrow for arrow in covers if arrow in theirs]
        extra = _additions(D.base, theirs, ours, shared, twins)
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

    Parameters
    ----------
    thing
        A category or a functor or, for a neighbourhood, what ``draw_category`` or
        ``draw_functor`` returns.

    Examples
    --------
    >>> from enrichcat import FiniteCategory
    >>> chain = FiniteCategory.free({("a", "b"): 0.5, ("b", "c"): 0.5})
    >>> to_tikz(chain).count("node[hom]")
    2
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
    near = _chosen(functor.source, around, limit - len(relatives))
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


def _chosen(category: EnrichedCategory, around: Any, limit: int) -> list[Any]:
    """All the objects, or a neighbourhood with its centre first."""
    if around is not None:
        return neighbourhood(category, category.canonical(around), limit)
    if listing(category.objects) is None:
        raise InvalidInput("this category does not list its objects: draw restrict(objects)")
    if (objects := few_objects(category, MAX_OBJECTS)) is None:
        raise TooLarge(
            f"a diagram holds at most {MAX_OBJECTS} objects: "
            "name one with around=, or draw restrict(objects)"
        )
    return objects


def neighbourhood(category: EnrichedCategory, a: Any, limit: int) -> list[Any]:
    """The object, and up to ``limit`` others with the strongest homs to it and from it."""
    from ..text import TextCategory

    if isinstance(category, TextCategory):
        after = _likeliest_extensions(category, a, limit)
    elif isinstance(category, VCategory):  # whose homs have no order
        return list(dict.fromkeys([a, *category.homs_to(a), *category.homs_from(a)]))[: limit + 1]
    elif a in category:
        after = _strongest(category.base, category.homs_from(a))
    else:
        raise UnknownObject(f"{a!r} is not an object of the category")
    before = [x for x in _strongest(category.base, category.homs_to(a)) if x != a]
    after = [x for x in after if x != a]
    before = before[: max(limit // 2, limit - len(after))]
    return list(dict.fromkeys([a, *before, *after]))[: limit + 1]


def _likeliest_extensions(text: Any, s: Phrase, limit: int) -> list[Phrase]:
    """Best first, so that the phrases of a large text are never all listed."""
    found, frontier = [s], dict[Phrase, object]()
    while len(found) <= limit:
        longer = [t for t in text.extensions(found[-1]) if t not in found]
        frontier.update(zip(longer, text.homs((s, t) for t in longer), strict=True))
        if not frontier:
            break
        found.append(max(frontier, key=_by_strength(text.base, frontier)))
        del frontier[found[-1]]
    return found


def _strongest(base: Base, homs: Mapping[Any, object]) -> list[Any]:
    return sorted(homs, key=_by_strength(base, homs), reverse=True)


def _by_strength(base: Base, homs: Mapping[Any, object]) -> Callable[[Any], Any]:
    """A sort key. Homs that are equivalent or incomparable tie."""

    def compare(a: Any, b: Any) -> int:
        return certainly_leq(base, homs[b], homs[a]) - certainly_leq(base, homs[a], homs[b])

    return cmp_to_key(compare)


def _additions(
    base: Base, image: Homs, source: Homs, shared: list[Arrow], twins: list[int]
) -> list[Arrow]:
    """Arrows that complete the shared ones to a diagram of a functor's image.

    Twins are equal, and need no arrow. A reader looks for the arrows that the source lacks, so the
    first of them into each object is drawn even if implied, unless it merely prolongs another.
    """
    equal = [arrow for i, j in enumerate(twins) if i != j for arrow in ((i, j), (j, i))]
    distinct = set(twins)
    new = {(a, b) for a, b in image.keys() - source.keys() if a != b and {a, b} <= distinct}
    first = {b: (a, b) for a, b in sorted(new, reverse=True)}
    for b, c in shared:
        if c in first and (first[c][0], b) in new:
            del first[c]
    known = [*shared, *equal]
    return hasse(base, image, [*known, *first.values()])[len(known) :]
