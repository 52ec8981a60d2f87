"""Keeps two runs out of one folder. Unlike Snakemake's own lock, it ends with its process."""

import atexit

import filelock

from recmem.base.errors import InputError
from recmem.workflow.store import STATE

RUNNING = filelock.FileLock(
    STATE / "lock", blocking=False, thread_local=False, fallback_to_soft=False
)
# For a file system without flock. A killed run leaves this file behind, and only on the same
# machine can filelock tell that its owner is gone.
MARKER = STATE / "running"


def lock_folder() -> None:
    try:
        RUNNING.acquire()
    except filelock.Timeout:
        raise InputError(
            "Another Snakemake is running in this folder. Wait for it to end."
        ) from None
    except OSError:
        _mark_folder()


def _mark_folder() -> None:
    marker = filelock.SoftFileLock(MARKER, timeout=0.5, thread_local=False)
    try:
        marker.acquire()
    except filelock.Timeout:
        raise InputError(
            "Another Snakemake is running in this folder, or was killed on another machine. "
            f"{MARKER.resolve()} names its process and machine. Wait for it to end or, if it "
            "has ended, delete that file."
        ) from None
    atexit.register(marker.release)
