"""Times recmem beside each peer that is installed, on the same inputs in the same run.

From the project's root: python benchmarks/run.py [fits | mixed_model | network | interfaces | nml]
It exits with 1 if a target is missed.
"""

import importlib
import math
import multiprocessing
import os
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

MODULES = ("fits", "mixed_model", "network", "interfaces", "nml")
WITH_PEERS = MODULES[:3]


def measure(name, hide_peers):
    """A module's rows, and the peak memory in MB of this process or any that it started."""
    if hide_peers:
        sys.modules.update(torch=None, mixedlm=None)
        os.environ["PATH"] = ""
    rows = list(importlib.import_module(name).rows())
    peaks = (
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    return rows, max(peaks) / 1024


def in_new_process(name, hide_peers):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, name, hide_peers).result()


def duration(seconds):
    return f"{1000 * seconds:.3g} ms" if seconds < 1 else f"{seconds:,.1f} s"


def judged(row):
    """The cell that sets a row beside its target, and whether the target is missed."""
    if limit := row.get("limit_s"):
        too_large = row.get("peak_mb", 0) > row.get("limit_mb", math.inf)
        return f"limit {duration(limit)}", bool(row["ours_s"] > limit or too_large)
    if row.get("peer_s") is None:
        return ("peer absent" if row.get("peer") else ""), False
    ratio, target = row["peer_s"] / row["ours_s"], row.get("target")
    return f"{ratio:,.1f} ×" + (f" (target {target:,})" if target else ""), bool(
        ratio < (target or 0)
    )


def main(names):
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    missed = False
    print("work | recmem | peer | ratio or limit | accuracy")
    for name in names:
        # This first pass also compiles, so that the second times the work alone.
        alone = in_new_process(name, hide_peers=True)[1] if name in WITH_PEERS else None
        rows, together = in_new_process(name, hide_peers=False)
        for row in rows:
            cell, is_missed = judged(row)
            peer = (
                f"{duration(row['peer_s'])}, {row['peer']}"
                if row.get("peer_s")
                else row.get("peer", "")
            )
            cells = (
                row["work"],
                duration(row["ours_s"]),
                peer,
                cell + " MISSED" * is_missed,
                row["accuracy"],
            )
            print(" | ".join(cells), flush=True)
            missed |= is_missed
        if alone:
            print(
                f"Peak memory of {name}: {alone:.0f} MB for recmem, {together:.0f} MB with the "
                "peers"
            )
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or MODULES))
