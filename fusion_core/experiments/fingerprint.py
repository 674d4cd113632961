"""A hash of the code that a piece of work can reach, so that its cached result goes stale with that code."""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module, metadata
from importlib.util import find_spec

import joblib

# Other libraries compute with these, so they count whether or not our code names them.
_ALWAYS = ("numpy", "scipy")


@cache
def code_fingerprint(module: str) -> str:
    """Covers the module, and all that it imports in turn, except by a computed name.

    Our modules count by their syntax, without comments, and libraries by their versions.
    """
    waiting, found = [module, *_ALWAYS], dict[str, object]()
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        is_installed = package in sys.modules or find_spec(package)
        if name in found or package in sys.stdlib_module_names or not is_installed:
            continue
        if package != "fusion_core" and package in _distributions():
            found[name] = [metadata.version(each) for each in sorted(_distributions()[package])]
        else:
            tree = ast.parse(inspect.getsource(import_module(name)))
            found[name] = ast.dump(tree)
            waiting += _imported(tree)
    return joblib.hash((sys.version_info[:2], sorted(found.items())))


@cache
def _distributions() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module=str(source), names=aliases):
                yield source
                # What is taken from one of our packages can be a module.
                if source.startswith("fusion_core") and hasattr(import_module(source), "__path__"):
                    yield from filter(find_spec, (f"{source}.{alias.name}" for alias in aliases))
