"""Gives the Snakefile a rule for each step, with the functions that its directives call."""

import atexit
import logging
import math
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from recmem.analyses.summary.declaration import SUMMARY
from recmem.base.errors import InputError, reported_errors
from recmem.network.declaration import NETWORK
from recmem.network.run import NetworkRun
from recmem.steps.declaration import Cost, Declaration, Step
from recmem.steps.graph import Graph
from recmem.steps.job import Job
from recmem.study.catalogue import ANALYSES
from recmem.workflow.bundle import BUNDLE
from recmem.workflow.configuration import STUDY_NAME, read_config
from recmem.workflow.folder import Folder, declared, is_stale
from recmem.workflow.host import Host
from recmem.workflow.receipts import Receipt, Tidier
from recmem.workflow.store import store

# On a cluster, two Snakemake processes start each job and stay beside it.
SNAKEMAKE_MB, MINUTES_TO_START, TIME_MARGIN = 450, 3, 4
SECONDS_TO_START = 1
INDEX = "results/index.html"
SHOWN = (".csv", ".md", ".png", ".html")
CAPTION = str(BUNDLE / "workflow" / "report" / "caption.rst")


class Rules:
    """The one name that recmem's rules add to a user's Snakefile."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        with reported_errors():
            self.folder = Folder(read_config(config))
        self.host = Host(workflow)
        shared = (self.folder.network, NETWORK), (self.folder.summary, SUMMARY)
        self.each = [
            Rule(self, analysis, step, graph)
            for graph, analysis in (*((None, each) for each in ANALYSES), *shared)
            for step in analysis.steps
        ]
        self.seconds: dict[str, float] = {}  # of each job that Snakemake has met, by its log
        self.pages: dict[str, Job] = {}
        self.quiet = False

    @property
    def studies(self) -> list[str]:
        """The names of those that can run."""
        return list(self.folder.summary.owner.graphs)

    @cached_property
    def claimed(self) -> bool:
        """Claims the folder if jobs are to run. An `onstart` could be displaced by the user's."""
        self.host.ungroup(rule.step.name for rule in self.each)
        if self.host.runs_jobs:
            self.folder.claim()
            self.host.lift_default_rate_limit()
            atexit.register(self._name_the_page)
            self.quiet = self.host.show_progress(self.seconds)
        return self.host.runs_jobs

    def targets(self, _: Any) -> list[str]:
        """Every report. A study that cannot run fails the whole only after the others are done."""
        stopped = NetworkRun.name in self.folder.problems
        reports = [f"results/{name}/report.html" for name in self.studies]
        reports += [] if stopped else self.folder.network.owner.targets
        if errors := "\n".join(f"Error: {problem}" for problem in self.folder.problems.values()):
            if not reports:
                sys.exit(errors)
            print(f"{errors}\nThe rest goes on.", file=sys.stderr)
            atexit.register(_fail, errors)
        return [*reports, INDEX]

    def _name_the_page(self) -> None:
        """The one report that was asked for, or else the index of them all."""
        reports = [page for page in self.pages if page != INDEX]
        several = len(reports) != 1 or self.folder.problems
        for page in [INDEX] if several and INDEX in self.pages else reports:
            if Path(page).exists() and not is_stale(self.pages[page]):
                print(f"Open {Path(page).resolve()}", file=sys.stderr)


def _fail(errors: str) -> None:
    logging.shutdown()
    sys.stdout.flush()
    print(errors, file=sys.stderr, flush=True)
    os._exit(1)


@dataclass(frozen=True)
class Rule:
    rules: Rules
    analysis: Declaration
    step: Step
    graph: Graph | None  # None for a step of every study

    @property
    def owner(self) -> str:
        return self.graph.owner.name if self.graph else "{study}"

    @property
    def log(self) -> str:
        return f"logs/{self.owner}/{self.step.name}{'/{part}' * bool(self.step.parts)}.log"

    @property
    def constraints(self) -> dict[str, str]:
        """A step that is left out does not claim its paths, so a user's rule may."""
        folder = self.rules.folder
        studies = {} if self.graph else folder.studies
        names = [
            *(n for n, graph in studies.items() if not graph.left_out(self.step)),
            *filter(STUDY_NAME.fullmatch, folder.problems),
        ]
        return {"study": "|".join(map(re.escape, names)) or "(?!)", "part": r"[\w.-]+"}

    def outputs(self, report: Callable[..., str]) -> dict[str, str]:
        """By name. `report` is Snakemake's."""
        outputs, folder = {}, self.graph.owner.folder if self.graph else "results/{study}"
        for name, own in self.step.products.items():
            path, labels = f"{folder}/{own}", {"result": Path(own).name}
            if self.step.caption and own.endswith(SHOWN):
                path = report(path, CAPTION, self.owner, self.analysis.title, labels)
            if not own.endswith("/"):
                # Snakemake reserves names such as `items`.
                outputs[name.replace(".", "_") + "_" * hasattr(dict, name)] = path
        return outputs

    def inputs(self, wildcards: Any) -> list[str]:
        """Snakemake calls this for each job in its graph, so here the job's files are checked."""
        with reported_errors():
            job, claimed = self._job(wildcards), self.rules.claimed
            if is_stale(job):
                self.rules.host.force(declared(job))
                # Snakemake deletes whatever stands at a job's outputs before it starts the job.
                tidier = Tidier(job.folder, self.rules.folder.inputs)
                receipt = Receipt.read(job.receipt, job.folder)
                for path in declared(job) * claimed:
                    tidier.make_way(Path(path), receipt)
        self.rules.seconds[self._log(wildcards)] = SECONDS_TO_START + self.cost(wildcards).seconds
        self.rules.pages |= {path: job for path in declared(job) if path.endswith(".html")}
        return [product.path for product in job.inputs]

    # Snakemake does not track a param that takes `input`, so moving the folder reruns nothing.
    def command(self, wildcards: Any, input: Any) -> list[str]:
        job, log = self._job(wildcards), self._log(wildcards)
        with reported_errors():
            request = store((job, log, self.rules.folder.inputs, self.rules.quiet))
        return [sys.executable, "-P", "-m", "recmem.workflow.runner", request.key]

    def caption(self, wildcards: Any, input: Any) -> str:
        return f"{self.step.caption} {self._graph(wildcards).owner.note}"

    def mem_mb(self, wildcards: Any, attempt: int) -> int:
        """Each retry doubles this and the run time."""
        return 2 ** (attempt - 1) * math.ceil(SNAKEMAKE_MB + self.cost(wildcards).megabytes)

    def runtime(self, wildcards: Any, attempt: int) -> int:
        minutes = MINUTES_TO_START + TIME_MARGIN * self.cost(wildcards).seconds / 60
        return 2 ** (attempt - 1) * math.ceil(minutes)

    def cost(self, wildcards: Any) -> Cost:
        graph = self._graph(wildcards)
        seconds, megabytes = self.step.cost(graph.owner)
        return Cost(seconds / len(graph.jobs(self.step)), megabytes)

    def _log(self, wildcards: Any) -> str:
        return self.log.format_map(dict(wildcards.items()))

    def _graph(self, wildcards: Any) -> Graph:
        folder, name = self.rules.folder, wildcards.get("study", self.owner)
        if name in folder.problems:
            raise InputError(folder.problems[name])
        return self.graph or folder.studies[name]

    def _job(self, wildcards: Any) -> Job:
        graph, part = self._graph(wildcards), wildcards.get("part", "")
        if reason := graph.left_out(self.step):
            raise InputError(f"The step {self.step.name} is left out: {reason}.")
        if part not in (jobs := graph.jobs(self.step)):
            raise InputError(f"With these settings, {self.step.name} has no part {part}.")
        return jobs[part]
