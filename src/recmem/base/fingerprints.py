"""Fingerprints of code, which decide when results and compiled kernels are out of date."""

import ast
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# Finding the statements first is ten times faster than parsing each whole file.
IMPORT = re.compile(r"^ *((?:from|import) recmem\b[^(\n]*(?:\([^)]*\))?)", re.MULTILINE)


def code_digest(path: Path) -> str:
    """A hash of a source file and of every recmem module that it imports, however indirectly."""
    hashes = sorted(_own_digest(source) for source in imported_sources(path))
    return hashlib.sha256("".join(hashes).encode()).hexdigest()[:16]


def imported_sources(path: Path) -> set[Path]:
    found, waiting = set(), [path]
    while waiting:
        if (source := waiting.pop()) not in found:
            found.add(source)
            waiting += _direct_imports(source)
    return found


@cache
def _own_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def _direct_imports(path: Path) -> list[Path]:
    files = (
        PACKAGE.parent.joinpath(*name.split(".")).with_suffix(".py")
        for statement in IMPORT.findall(path.read_text(encoding="utf-8"))
        for name in _module_names(ast.parse(statement).body[0])
    )
    return [file for file in files if file.is_file()]


def _module_names(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.ImportFrom):
        yield str(statement.module)
        yield from (f"{statement.module}.{alias.name}" for alias in statement.names)
    elif isinstance(statement, ast.Import):
        yield from (alias.name for alias in statement.names)
