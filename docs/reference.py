"""Write reference.md from the signatures and docstrings: ``python docs/reference.py``.

It reads the source and imports none of it, so the page does not vary with what is installed.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs/reference.md"
# Each module's public names, where they are not all that it offers.
SECTIONS = {
    "enrichcat": None,
    "enrichcat.display": None,
    "enrichcat.strategies": None,
    "enrichcat.testing": None,
    "enrichcat.text.cluster": None,
    "enrichcat.scalars": ["Domain"],
    "enrichcat.theory": ["shortcut"],
}
WITH_EXAMPLES = ("enrichcat", "enrichcat.display", "enrichcat.strategies", "enrichcat.testing")
HEAD = """# API reference

`python docs/reference.py` writes this page from the source. A class lists the members that it
adds to its bases. `help(name)` in Python also shows the examples."""
EXAMPLE = re.compile(r"^ *>>> .*(\n.+)*", re.MULTILINE)
# In numpy's style a heading is underlined, and a field is `name : type` above its indented text.
HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}$", re.MULTILINE)
FIELD = re.compile(r"^([\w*][\w*., ]*?)(?: ?: (.*))?((?:\n+ +.+)+)\n*", re.MULTILINE)
WITH_FIELDS = ("Parameters", "Attributes", "Returns", "Yields", "Raises")


class Definition(NamedTuple):
    module: str
    node: ast.stmt


@cache
def source(module: str) -> tuple[str, list[ast.stmt]]:
    """The package from which a module imports, and its statements. A stub comes first."""
    path = ROOT.joinpath(*module.split("."))
    for file in (path / "__init__.pyi", path / "__init__.py", path.with_suffix(".py")):
        if file.exists():
            package = module if file.parent == path else module.rpartition(".")[0]
            body = ast.parse(file.read_bytes()).body
            return package, [each for node in body for each in one_by_one(node)]
    return module, []


def one_by_one(node: ast.stmt) -> list[ast.stmt]:
    """``a, b = x, y`` as two assignments."""
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            return [ast.Assign([name], value) for name, value in zip(names, values, strict=False)]
    return [node]


def defined(node: ast.stmt) -> str | None:
    """The name that a statement defines."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return None


@cache
def find(module: str, name: str) -> Definition | None:
    """Follow a name to where it is defined. None if it is a module, or from another library."""
    package, body = source(module)
    for node in reversed(body):
        if name == defined(node):
            is_alias = isinstance(node, ast.Assign) and isinstance(node.value, ast.Name)
            return (is_alias and find(module, node.value.id)) or Definition(module, node)
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            origin = resolve_name("." * node.level + (node.module or ""), package)
            if name == (alias.asname or alias.name) and origin != module:
                return find(origin, alias.name)
    return None


def offered(module: str) -> list[str]:
    """``__all__``; or else its functions and classes, and what it imports by ``x as x``."""
    if listed := find(module, "__all__"):
        return ast.literal_eval(listed.node.value)
    _, body = source(module)
    own = [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    aliases = [alias for node in body if isinstance(node, ast.ImportFrom) for alias in node.names]
    exported = [alias.name for alias in aliases if alias.asname == alias.name]
    return [name for name in own + exported if not name.startswith("_")]


@cache
def public() -> dict[Definition, tuple[str, str]]:
    """Each public definition, with the module and the name under which it is first offered."""
    found = {}
    for module, names in SECTIONS.items():
        for name in sorted(names or offered(module)):
            if definition := find(module, name):
                found.setdefault(definition, (module, name))
            elif not source(f"{module}.{name}")[1]:
                raise LookupError(f"cannot find the definition of {module}.{name}")
    return found


def mentioned(module: str, expression: ast.expr) -> Definition | None:
    """What the first name in an expression stands for: ``A`` in ``A[T]`` or in ``A(1)``."""
    return find(module, re.match(r"\w*", ast.unparse(expression))[0])


@cache
def lineage(cls: Definition) -> list[Definition]:
    """A class and its ancestors in this package, each before its own bases."""
    bases = filter(None, (mentioned(cls.module, base) for base in cls.node.bases))
    every = [cls, *(ancestor for base in bases for ancestor in lineage(base))]
    return [each for i, each in enumerate(every) if each not in every[i + 1 :]]


def decorators(function: ast.FunctionDef) -> str:
    return " ".join(map(ast.unparse, function.decorator_list))


@cache
def methods(cls: Definition) -> dict[str, ast.FunctionDef]:
    """By name. A property's setter does not replace it."""
    functions = (node for node in cls.node.body if isinstance(node, ast.FunctionDef))
    return {each.name: each for each in functions if ".setter" not in decorators(each)}


def docstring(definition: Definition) -> str | None:
    """Its own, or else an inherited one. A constant has the string after it, or its class's."""
    module, node = definition
    if isinstance(node, ast.FunctionDef):
        return ast.get_docstring(node)
    if isinstance(node, ast.ClassDef):
        return next(filter(None, (ast.get_docstring(c.node) for c in lineage(definition))), None)
    _, body = source(module)
    if own := ast.get_docstring(ast.Module(body[body.index(node) + 1 :], [])):
        return own
    kind = mentioned(module, node.value)
    return docstring(kind) if kind else None


def members(cls: Definition) -> Iterator[tuple[ast.FunctionDef, str | None]]:
    """The methods and their docstrings, but for those that a public ancestor describes."""
    family = lineage(cls)
    described = {each for base in family[1:] if base in public() for each in lineage(base)}
    for name in dict.fromkeys(name for each in family for name in methods(each)):
        owners = [each for each in family if name in methods(each)]
        documented = [each for each in owners if ast.get_docstring(methods(each)[name])]
        origin = documented[0] if documented else owners[-1]
        is_operator = name.startswith("__") and not name.startswith("__init") and documented
        if origin not in described and (is_operator or not name.startswith("_")):
            yield methods(owners[0])[name], ast.get_docstring(methods(origin)[name])


def signature(name: str, function: ast.FunctionDef, *, bound: bool = False) -> str:
    """As it is called. A property has only its type."""
    parameters = ast.unparse(function.args)
    quoted_type = r"(?<=: |\w\[)(?<!Literal\[)'([A-Za-z][^']*)'"
    parameters = re.sub(quoted_type, r"\1", parameters)
    parameters = re.sub(r"(?<=[\w\]])=", " = ", parameters)
    if bound:
        parameters = re.sub(r"^(self|cls)\b(: [^,]+)?(, /)?(, )?", "", parameters)
    returns = ast.unparse(function.returns).strip("'") if function.returns else "None"
    if "property" in decorators(function):
        return f"{name}: {returns}"
    call = f"{name}({parameters})" if returns == "None" else f"{name}({parameters}) -> {returns}"
    return f"classmethod {call}" if "classmethod" in decorators(function) else call


def declaration(name: str, cls: Definition) -> list[str]:
    """A class with its nearest public ancestors, its constructor and its attributes."""
    family = lineage(cls)
    ancestors = [each for each in family[1:] if each in public()]
    remote = {each for ancestor in ancestors for each in lineage(ancestor)[1:]}
    bases = ", ".join(each.node.name for each in ancestors if each not in remote)
    lines = [f"class {name}({bases})" if bases else f"class {name}"]
    for node in cls.node.body:
        if isinstance(node, ast.AnnAssign) and not node.target.id.startswith("_"):
            lines.append(f"    {node.target.id}: {ast.unparse(node.annotation)}")
    constructors = [methods(each)["__init__"] for each in family if "__init__" in methods(each)]
    return lines + [signature(name, each, bound=True) for each in constructors[:1]]


def bullet(field: re.Match[str]) -> str:
    names, kind, text = field.groups()
    return f"- `{names}`{f' ({kind})' if kind else ''}: {' '.join(text.split())}\n"


def prose(text: str | None) -> str:
    """A docstring as Markdown, without its examples."""
    summary, *sections = HEADING.split(EXAMPLE.sub("", text or "").replace("``", "`"))
    blocks = [escaped(summary)]
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        if heading in WITH_FIELDS:
            body = re.sub(r"^(?=[^-\s])", "\n", FIELD.sub(bullet, body), count=1, flags=re.M)
        if not heading.startswith("Example"):
            blocks += [f"**{heading}**", escaped(body)]
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(blocks)).strip()


def escaped(text: str) -> str:
    """With the signs that Markdown would read as markup kept plain, except in code."""
    code_or_markup = r"(`[^`]*`|(?<=\n\n)(?: {4}.*\n?)+)|([*<])"
    return re.sub(code_or_markup, lambda found: found[1] or f"\\{found[2]}", text)


def entry(name: str, definition: Definition) -> Iterator[str]:
    yield f"### {name}"
    if isinstance(definition.node, ast.FunctionDef):
        yield f"```python\n{signature(name, definition.node)}\n```"
    if isinstance(definition.node, ast.ClassDef):
        yield "\n".join(["```python", *declaration(name, definition), "```"])
    yield prose(docstring(definition))
    if isinstance(definition.node, ast.ClassDef):
        for method, text in members(definition):
            call = signature(method.name, method, bound=True)
            yield f"- `{call}`<br>\n{indent(prose(text), '  ')}".removesuffix("<br>\n")


def page() -> str:
    blocks = [HEAD]
    for module in SECTIONS:
        blocks.append(f"## {module}")
        for definition, (home, name) in public().items():
            if home == module:
                blocks += entry(name, definition)
    return "\n\n".join(filter(None, blocks)) + "\n"


def undocumented() -> list[str]:
    """The public names and methods that have no docstring."""
    names = []
    for definition, (_, name) in public().items():
        if not prose(docstring(definition)):
            names.append(name)
        if isinstance(definition.node, ast.ClassDef):
            names += [f"{name}.{m.name}" for m, text in members(definition) if not prose(text)]
    return names


def without_examples() -> list[str]:
    """The public classes and functions whose own docstring has no example."""
    return [
        name
        for (_, node), (home, name) in public().items()
        if home in WITH_EXAMPLES and isinstance(node, ast.FunctionDef | ast.ClassDef)
        if not EXAMPLE.search(ast.get_docstring(node) or "")
    ]


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
    if lacking := undocumented():
        print("Without a docstring:", ", ".join(lacking))
    if lacking := without_examples():
        print("Without an example:", ", ".join(lacking))
