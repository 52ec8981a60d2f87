"""Runs the real Snakemake on a scratch folder, and tells what it did."""

import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).parents[1]
# Without bytecode files, every job takes up to four times as long to start.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
# Code that makes a process see a file system such as Lustre without its `flock` option.
WITHOUT_FLOCK = """
import errno, fcntl
def flock(*_): raise OSError(errno.ENOSYS, "Function not implemented")
fcntl.flock = flock
"""


@dataclass(frozen=True)
class Run:
    status: int
    output: str  # all that the terminal showed

    @property
    def rules(self):
        """How many jobs of each rule finished."""
        finished = Counter(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", self.output))
        del finished["all"]
        return finished

    @property
    def planned(self):
        """The rules that a dry run lists."""
        return set(re.findall(r"^(?:local)?rule (\w+):", self.output, re.MULTILINE)) - {"all"}

    @property
    def logs(self):
        """The log file of each job that started."""
        return set(re.findall(r"^ +log: (logs/.*\.log)$", self.output, re.MULTILINE))


def start(folder, *arguments, project=PROJECT, cores=2, environment=None):
    """Start the folder's Snakefile, or else `project`'s, in a process group of its own."""
    snakefile = (folder if (folder / "Snakefile").exists() else project) / "Snakefile"
    return subprocess.Popen(
        [sys.executable, "-m", "snakemake", *arguments, "--snakefile", snakefile]
        + (["--cores", str(cores)] if cores else []),
        cwd=folder,
        env=ENVIRONMENT | {"PYTHONPATH": str(project / "src")} | (environment or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
    )


def finish(process, succeeds=True):
    output, _ = process.communicate()
    assert (process.returncode == 0) == succeeds, output
    return Run(process.returncode, output)


def snakemake(folder, *arguments, succeeds=True, **options):
    """Run to the end, which must be a success unless `succeeds` says otherwise."""
    return finish(start(folder, *arguments, **options), succeeds)


def write_files(folder, texts):
    for name, text in texts.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder
