"""No files of the package import each other in a circle, openly or otherwise."""

import re
import subprocess
import sys
from pathlib import Path

import grimp
import networkx

import enrichcat

PACKAGE = Path(enrichcat.__file__).parent


def test_there_is_no_circle_of_imports():
    """Imports inside functions and under TYPE_CHECKING count."""
    graph = grimp.build_graph("enrichcat", cache_dir=None)
    imports = networkx.DiGraph(
        {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    )
    assert imports.has_edge("enrichcat.drawing", "enrichcat.drawing.dot")  # inside a function
    components = networkx.strongly_connected_components(imports)
    assert [sorted(modules) for modules in components if len(modules) > 1] == []


def test_no_import_is_hidden_in_a_string():
    sources = {path: path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}
    hidden = re.compile(r"resolve_name|__import__\([\"']|import_module\(f?[\"']")
    assert sources
    assert [path for path, source in sources.items() if hidden.search(source)] == []


def test_the_modules_that_the_manual_names_are_there_at_once():
    script = "import enrichcat as ec; print(ec.scalars.equal(1, 1), ec.display.__name__)"
    assert subprocess.check_output([sys.executable, "-c", script]).split()[0] == b"True"


def test_drawing_loads_nothing_until_it_draws():
    script = "import sys, enrichcat.drawing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in loaded if name.startswith(("enrichcat.drawing.", "numpy"))] == []
