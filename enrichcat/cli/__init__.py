"""The ``enrichcat`` command: from arguments to a subcommand, and from its answer to an exit code.

Each subcommand imports the library only once it runs.
"""

import json
import sys
from collections.abc import Callable, Sequence
from inspect import Parameter, signature
from traceback import format_exc
from typing import Annotated, Any

import typer
from typer.core import TyperArgument

from ..errors import EnrichcatError, Undecided
from . import demo, draw
from .corpora import build, check
from .options import Cluster, Reading
from .output import BAD_INPUT, EXIT_CODES, FAULT, Answer, write
from .phrases import compare, search, senses, show, similar

__all__ = ["main"]

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, for programs.")]

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Phrases, their reduced densities, and the enriched functor between them.

    Start with `enrichcat demo`, or `enrichcat check book.txt`.

    Exit codes: 0 done (proved or tested), 1 refuted, 2 bad input, 3 undecided.
    """
    if version:
        from importlib.metadata import version as installed

        write(sys.stdout, [f"enrichcat {installed('enrichcat')}"])
        raise typer.Exit
    if context.invoked_subcommand is None:
        write(sys.stdout, context.get_help().splitlines())


def _register(command: Callable[..., Answer]) -> None:
    """Add a command, with ``--json``. A parameter whose type is a group stands for its options."""
    parameters = signature(command).parameters.values()
    groups = {p.name: p.annotation for p in parameters if p.annotation in (Reading, Cluster)}
    own = [p for p in parameters if p.name not in groups]
    shared = [p for group in groups.values() for p in signature(group).parameters.values()]

    def run(as_json: bool, **given: Any) -> int:
        for name, group in groups.items():
            given[name] = group(*map(given.pop, group._fields))
        answer = command(**given)
        write(sys.stdout, [json.dumps(answer.data)] if as_json else answer.lines)
        return answer.code

    flag = Parameter("as_json", Parameter.KEYWORD_ONLY, default=False, annotation=Json)
    every = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared, flag)]
    vars(run)["__signature__"] = signature(command).replace(parameters=every)
    run.__annotations__ = {p.name: p.annotation for p in every}
    app.command(command.__name__, help=command.__doc__)(run)


for _command in (demo.demo, check, show, compare, search, similar, senses, draw.draw, build):
    _register(_command)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit code.

    Parameters
    ----------
    arguments
        What would follow ``enrichcat`` in a shell. By default they are the program's own.

    Examples
    --------
    >>> main(["--version"])  # doctest: +ELLIPSIS
    enrichcat ...
    0
    """
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # a sum of many fractions can pass Python's limit on printing
    try:
        command = typer.main.get_command(app)
        return int(command.main(arguments, prog_name="enrichcat", standalone_mode=False) or 0)
    except Undecided as error:
        return _fail(f"undecided: {error}", EXIT_CODES["undecided"])
    except typer.TyperException as error:
        return _fail(f"{_misuse(error)} (see --help)")
    except (EnrichcatError, OSError) as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("out of memory: try a smaller --length, or `enrichcat build --workers 2`")
    except Exception:  # Python's own exit code, 1, would read as "refuted"
        write(sys.stderr, format_exc().splitlines())
        return FAULT
    finally:
        sys.set_int_max_str_digits(digits)


def _misuse(error: Any) -> str:
    """Arguments are filled from the end, so a forgotten phrase would be blamed on the source.

    Any string will do for an argument, so one that is at fault is missing.
    """
    if not isinstance(getattr(error, "param", None), TyperArgument):
        return str(error.format_message())
    names = [p.metavar or "" for p in error.ctx.command.params if isinstance(p, TyperArgument)]
    return f"Missing argument: {error.ctx.info_name} takes {' '.join(names)}"


def _fail(message: str, code: int = BAD_INPUT) -> int:
    write(sys.stderr, [f"enrichcat: {message}"])
    return code
