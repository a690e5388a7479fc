"""Print the table of docs/performance.md: ``python -m tests.benchmarks FOLDER``.

A suite is a module ``bench_SUITE.py`` whose ``cases(folder)`` yields ``Case`` values. They use
only the public names of enrichcat, so that they can time an earlier release too.
"""

import re
import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from traceback import print_exc

from .harness import HEADER, RUNS, machine, row

SUITES = ("text", "operators", "categories", "monoidal", "proofs", "networks")

parser = ArgumentParser(prog="python -m tests.benchmarks")
parser.add_argument("folder", type=Path, help="where the texts are kept")
parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
parser.add_argument("-k", default="", help="only the rows whose name matches this regex")
parser.add_argument("--no-peers", action="store_true", help="time enrichcat alone")
parser.add_argument("--runs", type=int, default=RUNS, help="the most runs of one job")
options = parser.parse_args()
if unknown := set(options.suites) - set(SUITES):
    parser.error(f"there is no suite {', '.join(sorted(unknown))}")

print(f"{machine()}\n\n{HEADER}", flush=True)
failed = False
for suite in options.suites or SUITES:
    for case in import_module(f".bench_{suite}", __package__).cases(options.folder.resolve()):
        if re.search(options.k, case.name):
            try:
                print(row(case, options.runs, peers=not options.no_peers), flush=True)
            except Exception:  # the other rows are still wanted
                failed = True
                print_exc()
                print(f"| {case.name} | failed |{' |' * 6}", flush=True)
sys.exit(failed)
