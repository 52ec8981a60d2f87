"""The script's side of a rule.

Its arguments are a JSON file that holds its files and settings, and the ids of the processes
that wait for it.
"""

import json
import logging
import os
import resource
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from recmem.base.errors import InputError

STAGING = Path("results", ".unfinished")
SECONDS_BETWEEN_SIGNS_OF_LIFE = 30
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """`input` and `output` hold a Path, or a list of them, under each name in the rule."""

    input: SimpleNamespace
    output: SimpleNamespace
    settings: dict[str, Any]


@contextmanager
def reported_errors() -> Iterator[None]:
    """End the program with a plain message, for what is no fault of the code."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def run(work: Callable[[Job], None]) -> None:
    """Do a rule's work. Outputs get their real names only once all of them are whole."""
    _, request_file, *waiting = sys.argv
    request = json.loads(Path(request_file).read_bytes())
    _show_progress(request["title"])
    with reported_errors():
        STAGING.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=STAGING) as staging:
            moves: dict[Path, Path] = {}

            def staged(final: str) -> Path:
                path = Path(staging, f"{len(moves)}-{Path(final).name}")
                moves[path] = Path(final)
                return path

            inputs, outputs = _paths(request["input"], Path), _paths(request["output"], staged)
            work(Job(inputs, outputs, request["settings"]))
            _check_alive(waiting)
            for path, final in moves.items():
                shutil.move(path, final)
    logger.info("done in %.1f CPU seconds and %.0f MB", time.process_time(), _peak_megabytes())
    # Tearing down Numba and pandas takes longer than many jobs do.
    sys.stdout.flush()
    os._exit(0)


def _check_alive(process_ids: list[str]) -> None:
    """Snakemake would have no record of an orphan's result, and would trust it for ever."""
    try:
        for process_id in process_ids:
            os.kill(int(process_id), 0)
    except ProcessLookupError:
        sys.exit("Error: Snakemake no longer waits for this job, so its results are dropped.")


def _show_progress(title: str) -> None:
    logging.basicConfig(format=f"{title}: %(message)s")
    logging.getLogger("recmem").setLevel(logging.INFO)
    start = time.monotonic()
    signal.signal(
        signal.SIGALRM,
        lambda *_: logger.info("still working after %.0f s", time.monotonic() - start),
    )
    signal.setitimer(signal.ITIMER_REAL, *[SECONDS_BETWEEN_SIGNS_OF_LIFE] * 2)


def _peak_megabytes() -> float:
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6


def _paths(files: dict[str, Any], convert: Callable[[str], Path]) -> SimpleNamespace:
    return SimpleNamespace(
        **{
            name: convert(value) if isinstance(value, str) else list(map(convert, value))
            for name, value in files.items()
        }
    )
