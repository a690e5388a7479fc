"""The matplotlib figure that every plot is drawn on. Importing this needs matplotlib."""

from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING, Any
from warnings import catch_warnings, filterwarnings

from ..drawing.files import DPI, Target, save
from ..errors import require
from ..escape import plain

if not TYPE_CHECKING:
    require("matplotlib", "draw")

from matplotlib import font_manager, rc_context
from matplotlib.colors import CenteredNorm, PowerNorm
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text

__all__ = ["CenteredNorm", "FancyBboxPatch", "Plot", "PowerNorm"]

FAMILY = "DejaVu Sans"  # comes with matplotlib
# Text stays text, and the same picture gives the same file.
SETTINGS: Any = {"svg.fonttype": "none", "svg.hashsalt": "enrichcat", "pdf.fonttype": 42}
UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Plot(Figure):
    """A matplotlib figure that needs no window. It shows itself in a notebook.

    >>> b"<svg" in Plot(figsize=(1, 1)).render("svg")
    True
    """

    def literal(self, label: Text) -> Text:
        """Set a label as plain text, in fonts that have its letters."""
        text = plain(label.get_text())
        families = dict.fromkeys([FAMILY, *filter(None, map(_family, text)), "sans-serif"])
        label.set(text=text, parse_math=False, usetex=False, fontfamily=list(families))
        return label

    def render(self, format: str) -> bytes:
        """The picture as ``"svg"``, ``"png"`` or ``"pdf"``."""
        stream, metadata = BytesIO(), UNDATED.get(format)
        with rc_context(SETTINGS), catch_warnings():
            filterwarnings("ignore", "Glyph .* missing")  # the box in its place says as much
            self.savefig(stream, format=format, dpi=DPI, bbox_inches="tight", metadata=metadata)
        return stream.getvalue()

    def save(self, path: Target) -> None:
        """Write an SVG, a PNG or a PDF, by the path's suffix."""
        save(path, self.render)

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()


@cache
def _family(char: str) -> str | None:
    """An installed font that has the character."""
    fonts = font_manager.fontManager.ttflist
    upright = {f.name for f in fonts if f.weight == 400 and f.style == "normal"}
    for family in [FAMILY, *sorted(name for name in upright if not name.startswith("Last Resort"))]:
        path = font_manager.findfont(font_manager.FontProperties(family=[family]))
        if font_manager.get_font(path).get_char_index(ord(char)):
            return family
    return None
