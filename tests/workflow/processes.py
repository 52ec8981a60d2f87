"""The job processes of a Snakemake that a test has started."""

import time
from contextlib import suppress
from pathlib import Path

import psutil


def jobs(snakemake):
    """Each running script's name and process."""
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(snakemake.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                words = child.cmdline()
                if len(words) > 1 and words[1].endswith(".py"):
                    yield Path(words[1]).stem, child


def paused_job(snakemake, script):
    """Wait for a job of this script, and stop it in its tracks."""
    while snakemake.poll() is None:
        for name, process in jobs(snakemake):
            if name == script:
                process.suspend()
                return process
        time.sleep(0.02)
    raise AssertionError(f"{script} never ran:\n{snakemake.stdout.read()}")


def busy_threads(snakemake):
    """The most threads of each script that were seen to use the CPU, and all of Snakemake's."""
    most = {}
    while snakemake.poll() is None:
        with suppress(psutil.NoSuchProcess):
            threads = psutil.Process(snakemake.pid).num_threads()
            most["snakemake"] = max(most.get("snakemake", 0), threads)
        for name, process in jobs(snakemake):
            with suppress(psutil.NoSuchProcess):
                busy = sum(t.user_time + t.system_time > 0.01 for t in process.threads())
                most[name] = max(most.get(name, 0), busy)
        time.sleep(0.2)
    return most
