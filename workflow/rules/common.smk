import json
import math
import shlex
import sys
from pathlib import Path

from recmem.base.fingerprints import code_digest
from recmem.workflow import folder as working_folder
from recmem.workflow.configuration import read_config
from recmem.workflow.job import reported_errors
from recmem.workflow.plan import study_plans
from recmem.workflow.store import store

PROJECT = Path(str(workflow.current_basedir)).parents[1]
# The terminal gets a copy, which shows progress and survives a full disk.
RUN = "{params.command} $$ $PPID 2>&1 | tee {log:q} >&2"
# docs/clusters.md has the measurements behind these and the other resources.
TABLE_MB, FIGURE_MB, ENGINE_MB = 200, 250, 400
# On a cluster, two Snakemake processes start each script and stay beside it.
SNAKEMAKE_MB, MINUTES_TO_START = 300, 3

with reported_errors():
    CONFIG = read_config(config)
    PLANS = study_plans(CONFIG)


def records(wildcards):
    with reported_errors():
        return str(working_folder.records_marker(wildcards.get("study", "network")))


def prepare_folder():
    """Claim the folder, and clear away what earlier settings or an interrupted run left in it."""
    patterns = [str(file) for each in workflow.rules for file in each.output]
    with reported_errors():
        working_folder.claim_folder()
        working_folder.remove(map(Path, network_leftovers()))
        for plan in PLANS.values():
            working_folder.remove(working_folder.study_leftovers(plan, patterns))


def stage(script, settings=None):
    """The params of a rule that runs scripts/SCRIPT.py.

    `settings` is JSON data, or a function from the wildcards to such data. It is all that the
    script sees of the configuration, so a change reruns exactly the jobs that it concerns.
    """
    path = Path(PROJECT, "scripts", f"{script}.py")

    def resolved(wildcards):
        with reported_errors():
            return settings(wildcards) if callable(settings) else settings or {}

    # Snakemake does not track a param that takes `input`, so moving the folder reruns nothing.
    def command(wildcards, input, output):
        request = {
            "title": output[0],
            "input": dict(input.items()),
            "output": dict(output.items()),
            "settings": resolved(wildcards),
        }
        with reported_errors():
            request_file = store(working_folder.STATE / "jobs", request)
        return shlex.join([sys.executable, str(path), request_file])

    return {
        "code": lambda wildcards: code_digest(path),
        "settings": lambda wildcards: json.dumps(resolved(wildcards)),
        "command": command,
    }


def needs(mem_mb, minutes=MINUTES_TO_START):
    """A script's resources, as numbers or functions of the wildcards. Each retry doubles both."""

    def growing(amount, extra=0):
        return lambda wildcards, attempt: 2 ** (attempt - 1) * math.ceil(
            extra + (amount(wildcards) if callable(amount) else amount)
        )

    return {"mem_mb": growing(mem_mb, SNAKEMAKE_MB), "runtime": growing(minutes)}


def described(path, caption, category, name):
    """An output that `snakemake --report` shows, with workflow/report/CAPTION.rst."""
    return report(
        path,
        caption=str(Path(PROJECT, "workflow", "report", f"{caption}.rst")),
        category="{study}" if "{study}" in path else "network",
        subcategory=category,
        labels={"result": name},
    )


def figure(stem, category, name):
    """The PNG and the PDF of a figure, whose caption file has the same base name."""
    return [described(f"{stem}.png", Path(stem).name, category, name), f"{stem}.pdf"]
