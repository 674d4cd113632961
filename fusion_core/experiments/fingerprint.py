"""A hash of the code that a piece of work can reach, so that its cached result goes stale with that code."""

import ast
import inspect
import io
import pickle
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib import import_module, metadata
from typing import Any

import joblib

# A module, and a name at its top level or "" for all of them.
Reference = tuple[str, str]

# Other libraries compute with these, so they count whether or not our code names them.
_ALWAYS: list[Reference] = [("numpy", ""), ("scipy", "")]


def code_fingerprint(function: Callable[..., Any], arguments: object) -> str:
    """Covers the function, the classes and functions in its arguments, and all that they name in turn.

    Our definitions count by their syntax, without comments or docstrings, and libraries by their versions.
    A module that is imported by a computed name is not seen.
    """
    finder = _CodeFinder()
    finder.dump((function, arguments))
    waiting, found = [*_ALWAYS, *finder.references], {}
    while waiting:
        module, name = reference = waiting.pop()
        if reference in found:
            continue
        found[reference] = _library_versions(module)
        if not found[reference]:
            definitions = _definitions(module)
            nodes = definitions.get(name, []) if name else [n for each in definitions.values() for n in each]
            found[reference] = [ast.dump(node) for node in nodes]
            waiting += [used for node in nodes for used in _references(node, module)]
            waiting += [(f"{module}.{name}", "")] if f"{module}.{name}" in sys.modules else []
    return joblib.hash(sorted({text for texts in found.values() for text in texts}))


class _CodeFinder(pickle.Pickler):
    """Pickling visits the class of every object, however deep it lies. Arrays' contents are passed over."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO(), protocol=5, buffer_callback=lambda _: False)
        self.references: list[Reference] = []

    def reducer_override(self, value: object) -> Any:
        if inspect.isclass(value) or inspect.isfunction(value):
            self.references.append((value.__module__, value.__qualname__.partition(".")[0]))
        return NotImplemented


def _library_versions(module: str) -> list[str]:
    """Empty for our own modules."""
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:
        return [f"Python {sys.version_info[:2]}"]
    return [] if package == "fusion_core" else _installed_versions(package)


@cache
def _installed_versions(package: str) -> list[str]:
    return [f"{name} {metadata.version(name)}" for name in _distributions().get(package, ())]


@cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


@cache
def _definitions(module: str) -> dict[str, list[ast.AST]]:
    """The statements that give each top-level name its value, with one import for each imported name."""
    definitions: dict[str, list[ast.AST]] = defaultdict(list)
    tree = ast.parse(inspect.getsource(import_module(module)))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    for statement in tree.body:
        for name, node in _bindings(statement):
            definitions[name].append(node)
    return dict(definitions)


def _bindings(statement: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name, statement
        case ast.Import(names=aliases):
            yield from ((a.asname or a.name.partition(".")[0], ast.Import([a])) for a in aliases)
        case ast.ImportFrom(module=module, names=aliases):
            yield from ((a.asname or a.name, ast.ImportFrom(module, [a], 0)) for a in aliases)
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            yield name, statement
        case ast.If(body=body, orelse=otherwise):
            yield from (binding for each in (*body, *otherwise) for binding in _bindings(each))
        case _:
            # Any other statement might change whatever it names.
            yield from ((node.id, statement) for node in ast.walk(statement) if isinstance(node, ast.Name))


def _references(definition: ast.AST, module: str) -> Iterator[Reference]:
    for node in ast.walk(definition):
        match node:
            case ast.Name(id=name):
                yield module, name
            case ast.Import(names=aliases):
                yield from ((alias.name, "") for alias in aliases)
            case ast.ImportFrom(module=str(source), names=aliases):
                yield from ((source, alias.name) for alias in aliases)
