"""Print a pin for each lowest version that pyproject.toml declares, for the core and its tests."""

import tomllib
from pathlib import Path

EXTRAS = ("hypothesis", "draw", "graphs")

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = [each for name in EXTRAS for each in project["optional-dependencies"][name]]
for requirement in project["dependencies"] + extras:
    assert ">=" in requirement, f"{requirement} declares no lowest version"
    print(requirement.replace(">=", "=="))
