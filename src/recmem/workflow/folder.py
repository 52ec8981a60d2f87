"""The working folder: who may write to it, and what earlier runs left in it."""

import re
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from secrets import token_hex

import filelock

from recmem.base.errors import InputError
from recmem.workflow.job import STAGING
from recmem.workflow.outputs import study_outputs
from recmem.workflow.plan import Plan

STATE = Path(".snakemake", "recmem")
# Unlike Snakemake's own lock, this one ends with the process, even a killed one.
RUNNING = filelock.FileLock(STATE / "lock", blocking=False, thread_local=False)
FINAL_OUTPUT = re.compile(r"results/\{study[^/]*\}/((?:tables|figures)/[^{}]+|equations)")


@cache
def records_marker(branch: str) -> Path:
    """A file that changes whenever Snakemake's records may not be those of results/BRANCH.

    Snakemake trusts a result of which it has no record, as after its records were deleted or a
    folder of results was renamed. The first jobs of each branch depend on this file, which has
    a twin among the results. If the two differ, both are made anew, and so are the results.
    """
    marker, twin = STATE / "records" / branch, Path("results", branch, ".records")
    if not (marker.exists() and twin.exists() and marker.read_bytes() == twin.read_bytes()):
        token = token_hex()
        for path in (marker, twin):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(token)
    return marker


def claim_folder() -> None:
    try:
        RUNNING.acquire()
    except filelock.Timeout:
        raise InputError(
            "Another Snakemake is running in this folder. Wait for it to end."
        ) from None
    # This also keeps a cluster job of an earlier run from delivering over newer results.
    shutil.rmtree(STAGING, ignore_errors=True)


def study_leftovers(plan: Plan, patterns: Iterable[str]) -> set[Path]:
    """What earlier settings or data made and these would not renew, given all rules' outputs."""
    matches = filter(None, map(FINAL_OUTPUT.fullmatch, patterns))
    possible = {Path("results", plan.name, match[1]) for match in matches}
    return possible - set(map(Path, study_outputs(plan).values())) | plan.unused_files


def remove(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
