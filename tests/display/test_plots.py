import numpy as np
import pytest
import sympy

import enrichcat as ec
from enrichcat.cli.demo import ANIMALS, WEIGHTS
from enrichcat.display import draw_density, draw_phrase, draw_state, plot_operator, plot_spectrum

from .pictures import AWKWARD, shown, texts

CORPUS = ec.Corpus.from_sequences(ANIMALS)


def cells(plot):
    return plot.axes[0].collections[0].get_array()


def test_a_heat_map_holds_the_entries():
    plot = plot_operator(ec.TextCategory(ec.Corpus.from_weights(WEIGHTS)).operator("u"))
    off = 2**0.5 + 3**0.5
    assert np.allclose(10 * cells(plot), [[4, off], [off, 3]])
    assert {"x", "y", "2/5", "3/10", "≈0.315"} <= set(texts(plot))


def test_a_large_operator_shows_its_heaviest_labels():
    plot = plot_operator(
        ec.PositiveOperator.diagonal({f"w{i}": i for i in range(1, 9001)}), limit=2
    )
    assert np.allclose(cells(plot), [[9000, 0], [0, 8999]])
    assert {"w9000", "w8999", "(the 2 heaviest of 9,000 labels)"} <= set(texts(plot))


def test_negative_and_complex_entries():
    assert cells(plot_operator(ec.PositiveOperator([[2, -1], [-1, 2]])))[0, 1] == -1
    complex_ = ec.PositiveOperator([[2, 1j], [-1j, 2]])
    assert "(moduli)" in texts(plot_operator(complex_))
    assert [bar.get_width() for bar in plot_spectrum(complex_).axes[0].patches] == pytest.approx(
        [3, 1]
    )


def test_a_spectrum_names_its_eigenvectors():
    corpus = ec.Corpus.from_sequences(["orange fruit", "green fruit", "purple vegetable"])
    drawn = set(texts(plot_spectrum(corpus.reduced_density(0))))
    assert {"0.667", "0.71 |green⟩ + 0.71 |orange⟩", "0.333", "1.00 |purple⟩"} <= drawn


@pytest.mark.parametrize("plot", [plot_operator, plot_spectrum])
def test_what_cannot_be_plotted(plot):
    one = ec.PositiveOperator([[1]])
    symbolic = ec.PositiveOperator.diagonal([1, sympy.Symbol("p", positive=True)])
    for operator, cause in ((0 * one, "zero"), (symbolic, "subs"), ([[1]], "PositiveOperator")):
        with pytest.raises(ec.InvalidInput, match=cause):
            plot(operator)
    with pytest.raises(ec.TooLarge):
        plot(one, limit=10**6)


def sites(plot):
    """The site at which each word is drawn."""
    return {text.get_text(): text.get_position()[0] for text in plot.axes[0].texts}


def test_tensor_diagrams():
    assert sorted(texts(draw_state(CORPUS))) == ["0", "1", "2", "3", "ψ"]
    drawn = sites(draw_density(CORPUS, (0, -1), {-2: "dog"}))
    assert drawn == {"ψ": 1.5, "ψ*": 1.5, "0": 0, "3": 3, "dog": 2}
    assert sites(draw_phrase(ec.TextCategory(CORPUS), "black dog"))["black"] == 1
    assert sites(draw_phrase(ec.TextCategory(CORPUS, "prefix", 0), "black dog"))["dog"] == 2
    assert "contains “black”" in sites(draw_phrase(ec.TextCategory(CORPUS, "anywhere"), "black"))
    with pytest.raises(ec.UnknownObject):
        draw_phrase(ec.TextCategory(CORPUS), "black")


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_words_stay_text():
    words = [*AWKWARD, "猫", "हिन्दी"]
    operator = ec.PositiveOperator.diagonal(dict.fromkeys(words, 1))
    heat_map = plot_operator(operator, title="$\\bad$")
    assert {*map(shown, words), "$\\bad$"} <= set(texts(heat_map))
    assert heat_map.render("png").startswith(b"\x89PNG")
    bars = texts(plot_spectrum(operator, limit=len(words)))
    assert {f"1.00 |{shown(word)}⟩" for word in AWKWARD} <= set(bars)
    text = ec.TextCategory(ec.Corpus.from_sequences([[*words, "end"]]))
    assert set(map(shown, words)) <= set(texts(draw_phrase(text, words)))
