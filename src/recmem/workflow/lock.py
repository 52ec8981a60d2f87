"""Keeps two runs out of one folder. Unlike Snakemake's own lock, it ends with its process."""

import filelock

from recmem.base.errors import InputError
from recmem.workflow.store import STATE

RUNNING = filelock.FileLock(STATE / "lock", blocking=False, thread_local=False)


def lock_folder() -> None:
    try:
        RUNNING.acquire()
    except filelock.Timeout:
        raise InputError(
            "Another Snakemake is running in this folder. Wait for it to end."
        ) from None
