"""The SLURM profile. `.ci/with-slurm COMMAND` runs a command beside a one-node cluster."""

import os
import re
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import running
import yaml

from workflow import small

# The test cluster has no accounting database, and can be asked often.
OPTIONS = ["--slurm-status-command=squeue", "--slurm-init-seconds-before-status-checks=1"]
SHARDS = "rule_mimicry_mimicry"  # the comment on their submission


def queue(*options):
    command = ["squeue", "--noheader", "--format=%i|%k|%m|%l", *options]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [line.split("|") for line in lines]


def cancel_the_shards(process):
    while process.poll() is None:
        for job, comment, *_ in queue("--states=RUNNING"):
            if comment == SHARDS:
                subprocess.run(["scancel", job], check=True)
                return job
        time.sleep(0.5)


@pytest.mark.skipif(
    "RECMEM_TEST_CLUSTER" not in os.environ,
    reason="needs a SLURM test cluster: run `.ci/with-slurm uv run pytest` as root",
)
def test_the_tables_equal_a_local_runs_even_after_a_cancelled_job(first_run, project, tmp_path):
    folder = small.write_inputs(tmp_path / "my work")
    profile = ["--profile", project / "profiles/slurm", *OPTIONS]
    process = running.start(folder, *profile, project=project, cores=None)
    with ThreadPoolExecutor() as pool:
        cancelled = pool.submit(cancel_the_shards, process)
        output = running.finish(process).output
    assert small.tables(folder) == first_run.tables
    assert len(list(folder.glob("results/*/report.html"))) == 2

    submitted = re.findall(r"submitted with SLURM jobid (\d+)", output)
    assert len(submitted) < first_run.run.rules.total() / 2
    first, retry = sorted(
        (int(job), int(memory.removesuffix("M")), limit)
        for job, comment, memory, limit in queue("--states=all", f"--jobs={','.join(submitted)}")
        if comment == SHARDS
    )
    assert first[0] == int(cancelled.result())
    assert retry[1] == 2 * first[1]
    assert minutes(retry[2]) == 2 * minutes(first[2])


def minutes(limit):
    *hours, whole_minutes, _ = map(int, limit.split(":"))
    return 60 * sum(hours) + whole_minutes


def test_the_profile_names_only_rules_that_exist(tmp_path):
    profile = yaml.safe_load((running.PROJECT / "profiles/slurm/config.yaml").read_text())
    shutil.copytree(running.PROJECT / "config", tmp_path / "config")
    assert set(profile["groups"]) < set(running.snakemake(tmp_path, "--list-rules").output.split())
    assert set(profile["group-components"]) < set(profile["groups"].values())
