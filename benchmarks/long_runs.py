"""The largest runs, whole and at the default replicates, through `snakemake --cores 2`.

From the project's root: python benchmarks/long_runs.py [collection | crowd] NEW_FOLDER
Nothing is compiled beforehand. The results stay in that folder.
It exits with 1 if a target is missed.
"""

import shutil
import sys
from pathlib import Path

from interfaces import REPORT, SHARED, snakemake, write_crowd

MOST_MINUTES, MOST_JOBS, MOST_STARTING = 30, 500, 0.1


def collection(root):
    """Every study in `shared`, and the network."""
    (root / "shared").symlink_to(SHARED)
    shutil.copytree(SHARED / "collection", folder := root / "all")
    (studies := folder / "config/studies").mkdir(parents=True)
    for study in [*SHARED.glob("collection/*.yaml"), *SHARED.glob("studies/*.yaml")]:
        shutil.copy(study, studies)
    run = snakemake(folder)
    describe(run)
    print(run.jobs.groupby("study").seconds.sum().sort_values().round().to_string())
    return run.seconds <= 60 * MOST_MINUTES


def crowd(root):
    """Without population models, which would take longer than all the rest, in few jobs.

    A job's start-up is taken to be all that its step costs in a study with next to no work.
    """
    write_crowd(root / "crowd", population=False)
    run = snakemake(root / "crowd", REPORT)
    describe(run)
    least = {"replicates": 1}
    write_crowd(root / "few", 6, population=False, mimicry=least, verdict=least)
    idle = snakemake(root / "few", REPORT).jobs.groupby("step").seconds.min()
    of_jobs = run.jobs.step.map(idle).fillna(idle.max()).sum()
    share = (of_jobs + run.cpu_seconds - run.jobs.seconds.sum()) / run.cpu_seconds
    print(f"Start-up, with Snakemake itself: {share:.1%}")
    return len(run.jobs) <= MOST_JOBS and share <= MOST_STARTING


def describe(run):
    steps = run.jobs.groupby("step").agg(
        jobs=("seconds", "size"),
        seconds=("seconds", "sum"),
        longest=("seconds", "max"),
        megabytes=("megabytes", "max"),
    )
    print(steps.sort_values("seconds").to_string())
    print(f"{run.seconds / 60:.1f} minutes, {run.cpu_seconds:,.0f} CPU s, {len(run.jobs)} jobs")


if __name__ == "__main__":
    (root := Path(sys.argv[2]).resolve()).mkdir(parents=True)
    sys.exit(not {"collection": collection, "crowd": crowd}[sys.argv[1]](root))
