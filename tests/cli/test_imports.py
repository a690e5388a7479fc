"""A command on a small text loads only the libraries that its answer needs."""

import json
import subprocess
import sys

import pytest

from enrichcat.cli.demo import ANIMALS

HEAVY = {"sympy", "scipy", "flint", "z3", "psutil", "matplotlib", "rich.console", "scipy.linalg"}
SCRIPT = (
    "import json, sys; from enrichcat.cli import main; assert main(sys.argv[1:]) == 0;"
    "print(json.dumps(list(sys.modules)), file=sys.stderr)"
)


@pytest.mark.parametrize(
    ("arguments", "needed"),
    [
        (["show", "dog"], set()),
        (["check"], set()),
        # Its eigenvalues are irrational.
        pytest.param(["show", "black"], {"sympy", "flint", "scipy"}, marks=pytest.mark.slow),
    ],
)
def test_heavy_libraries_wait_until_they_are_needed(arguments, needed, tmp_path):
    (path := tmp_path / "animals.txt").write_text("\n".join(ANIMALS))
    line = [sys.executable, "-c", SCRIPT, arguments[0], path, *arguments[1:]]
    done = subprocess.run(line, capture_output=True, check=True)
    assert HEAVY.intersection(json.loads(done.stderr)) <= needed
