import json
import shlex
import sys
from pathlib import Path

from recmem.config import Config
from recmem.errors import InputError
from recmem.settings import validated
from recmem.sources import code_digest
from recmem.workflow.plan import study_plans

PROJECT = Path(str(workflow.current_basedir)).parents[1]
RUN = "{params.command} >{log:q} 2>&1"

try:
    CONFIG = validated(Config, config, "config/config.yaml")
    PLANS = study_plans(CONFIG)
except (InputError, OSError) as error:
    sys.exit(f"Error: {error}")

# Snakemake trusts a result of which it has no record. The first jobs of each branch depend on
# this file, which is lost with those records, so that such results are made again.
RECORDS = Path(".snakemake", "recmem.records")
if not RECORDS.exists():
    RECORDS.parent.mkdir(exist_ok=True)
    RECORDS.touch()


def stage(script, settings=None):
    """The params of a rule that runs scripts/SCRIPT.py.

    `settings` is JSON data, or a function from the wildcards to such data. It is all that the
    script sees of the configuration, so a change reruns exactly the jobs that it concerns.
    """
    path = Path(PROJECT, "scripts", f"{script}.py")

    def resolved(wildcards):
        return settings(wildcards) if callable(settings) else settings or {}

    # Snakemake does not track a param that takes `input`, so moving the folder reruns nothing.
    def command(wildcards, input, output):
        request = {"input": dict(input.items()), "output": dict(output.items())}
        request = json.dumps({**request, "settings": resolved(wildcards)})
        return f"printf %s {shlex.quote(request)} | {shlex.join([sys.executable , str(path)])}"

    return {
        "code": lambda wildcards: code_digest(path),
        "settings": lambda wildcards: json.dumps(resolved(wildcards)),
        "command": command,
    }


def needs(mem_mb=600, minutes=5):
    """Resources, as numbers or functions of the wildcards. Each retry doubles both."""

    def growing(amount):
        return lambda wildcards, attempt: 2 ** (attempt - 1) * round(
            amount(wildcards) if callable(amount) else amount
        )

    return {"mem_mb": growing(mem_mb), "runtime": growing(minutes)}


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
