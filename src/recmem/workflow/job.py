"""The script's side of a rule: its files and settings arrive as JSON on standard input."""

import json
import logging
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from recmem.errors import InputError

STAGING = Path("results", ".unfinished")


@dataclass(frozen=True)
class Job:
    """`input` and `output` hold a Path, or a list of them, under each name in the rule."""

    input: SimpleNamespace
    output: SimpleNamespace
    settings: dict[str, Any]


def run(work: Callable[[Job], None]) -> None:
    """Do a rule's work. Outputs get their real names only once all of them are whole."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("recmem").setLevel(logging.INFO)
    request = json.load(sys.stdin)
    try:
        STAGING.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=STAGING) as staging:
            moves: dict[Path, Path] = {}

            def staged(final: str) -> Path:
                path = Path(staging, f"{len(moves)}-{Path(final).name}")
                moves[path] = Path(final)
                return path

            inputs, outputs = _paths(request["input"], Path), _paths(request["output"], staged)
            work(Job(inputs, outputs, request["settings"]))
            for path, final in moves.items():
                shutil.move(path, final)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    # Tearing down Numba and pandas takes longer than many jobs do.
    sys.stdout.flush()
    os._exit(0)


def _paths(files: dict[str, Any], convert: Callable[[str], Path]) -> SimpleNamespace:
    return SimpleNamespace(
        **{
            name: convert(value) if isinstance(value, str) else list(map(convert, value))
            for name, value in files.items()
        }
    )
