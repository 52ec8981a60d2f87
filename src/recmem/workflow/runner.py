"""Runs one job in a process of its own: `python -m recmem.workflow.runner KEY`.

KEY names a stored request: the job, its log file, and the input files that it must not touch.
"""

import gc
import logging
import os
import shutil
import sys
import threading
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from recmem.base.errors import InputError
from recmem.base.fingerprints import file_digest
from recmem.base.packing import pack, unpack
from recmem.steps.job import Job
from recmem.steps.references import Product, Stored
from recmem.workflow.receipts import STAGING, Receipt, Tidier
from recmem.workflow.store import fetch

SECONDS_BETWEEN_SIGNS_OF_LIFE = 30
logger = logging.getLogger("recmem")


def main() -> None:
    gc.set_threshold(200_000)  # collecting while libraries load takes a fifth of their time
    job, log, inputs, quiet = fetch(Stored(sys.argv[1]))
    _start_log(f"{job.folder}: {job.name}", log, quiet)
    try:
        _deliver(job, job.run(_load), Tidier(job.folder, inputs))
    except Exception as error:
        logger.error("Error: %s", error, exc_info=not isinstance(error, InputError | OSError))
        sys.exit(1)
    logger.info("done in %.1f CPU seconds and %.0f MB", time.process_time(), _peak_megabytes())
    # Tearing down Numba and pandas takes longer than many jobs do.
    sys.stdout.flush()
    os._exit(0)


def _load(reference: Stored | Product) -> Any:
    if isinstance(reference, Stored):
        return fetch(reference)
    path, folder = Path(reference.path), reference.receipt.partition("/.receipts/")[0]
    receipt = Receipt.read(reference.receipt, folder)
    if receipt.recipe != reference.recipe or not receipt.vouches_for(path):
        raise InputError(f"{path} or what it is made from changed during the run. Run again.")
    if path.suffix == ".csv":
        from recmem.tidy import read_csv  # many jobs do without pandas

        table = read_csv(path)
        return table.drop(columns="simulated") if reference.simulated else table
    return unpack(path.read_bytes()) if path.suffix == ".msgpack" else path


def _deliver(job: Job, products: dict[str, Any], tidier: Tidier) -> None:
    """Files get their real names only once all of them are whole."""
    contents: dict[Path, Any] = {}
    for name, place in job.outputs.items():
        inside = products[name] if place.endswith("/") else {"": products[name]}
        contents |= {Path(place, own): value for own, value in inside.items()}
    STAGING.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=STAGING) as staging:
        drafts = {path: Path(staging, str(number)) for number, path in enumerate(contents)}
        for path, draft in drafts.items():
            _write(contents[path], path.suffix, draft, job.simulated)
        before = Receipt.read(job.receipt, job.folder)
        tidier.remove((f for f in before.among(job.outputs.values()) if f not in drafts), before)
        for path in drafts:
            tidier.make_way(path, before)
        files = {path: file_digest(draft) for path, draft in drafts.items()}
        Receipt(job.recipe, files).write(job.receipt, job.folder)
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(draft, path)


def _write(value: Any, suffix: str, draft: Path, simulated: bool) -> None:
    if suffix == ".csv":
        from recmem.tidy import write_csv

        write_csv(value, draft, simulated)
    elif suffix == ".msgpack":
        draft.write_bytes(pack(value))
    else:
        draft.write_bytes(value.encode() if isinstance(value, str) else value)


def _start_log(title: str, log: str, quiet: bool) -> None:
    """The terminal gets a copy, which shows progress and survives a full disk."""
    terminal, start = logging.StreamHandler(), time.monotonic()
    terminal.setLevel(logging.ERROR if quiet else logging.INFO)
    handlers: Any = [terminal, logging.FileHandler(log, encoding="utf-8", delay=True)]
    logging.basicConfig(format=f"{title}: %(message)s", handlers=handlers)
    logging.raiseExceptions = False
    logger.setLevel(logging.INFO)

    def show_life() -> None:
        for _ in iter(partial(time.sleep, SECONDS_BETWEEN_SIGNS_OF_LIFE), True):
            logger.info("still working after %.0f s", time.monotonic() - start)

    threading.Thread(target=show_life, daemon=True).start()


def _peak_megabytes() -> float:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e6
    if sys.platform == "linux":  # where getrusage would count the Snakemake that forked this
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1.024e-3
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


if __name__ == "__main__":
    main()
