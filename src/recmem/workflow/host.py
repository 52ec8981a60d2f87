"""Holds all that recmem asks of Snakemake beyond its documented directives."""

import atexit
import logging
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from operator import attrgetter
from typing import Any


class Host:
    """Wraps the Snakefile's `workflow`, once that has begun to build its graph of jobs."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        # Windows's own encoding lacks most letters, and each such line would print a traceback.
        for handler in logging.getLogger("snakemake.logging").handlers:
            if isinstance(handler, logging.FileHandler) and handler.stream:
                handler.stream.reconfigure(encoding="utf-8")

    @property
    def runs_jobs(self) -> bool:
        """False in a dry run, `--touch`, `--report` and the like, and on a cluster's nodes."""
        if not (self._get("executor_plugin") and self._get("is_main_process")):
            return False
        return not (self._get("dryrun") or self._get("touch"))

    def force(self, outputs: Iterable[str]) -> None:
        """Does what `--forcerun` does. Snakemake never looks at what an output holds."""
        self._get("dag.forcefiles").update(outputs)

    def ungroup(self, rules: Iterable[str]) -> None:
        """Takes these rules out of a profile's groups, so that each job is submitted alone.

        A group fails once an analysis comes between two of its rules, and SLURM's plugin does not
        hold a group's jobs to their request. Without these names, Snakemake's own checks remain.
        """
        with suppress(AttributeError):
            groups = dict(self._workflow.group_settings.overwrite_groups)
            if [groups.pop(rule) for rule in rules if rule in groups]:
                self._workflow.group_settings.overwrite_groups = groups
                print("recmem's rules are not grouped: see docs/clusters.md.", file=sys.stderr)

    def lift_default_rate_limit(self) -> None:
        """Keeps the scheduler's work from growing with the square of the number of jobs.

        For its default limit of 100 jobs a second, Snakemake starts a timer with each job that
        ends, and each timer renews itself for the rest of the run. No option lifts the limit.
        One set by the user is kept. Without these names, a run is only slower.
        """
        with suppress(AttributeError):
            settings = self._workflow.scheduling_settings
            if vars(settings.max_jobs_per_timespan or self) == {"max_jobs": 100, "timespan": 1}:
                settings.max_jobs_per_timespan = None

    def show_progress(self, seconds: Mapping[str, float]) -> bool:
        """Replaces the listing of jobs, on a terminal and unless more detail was asked for.

        `seconds` estimates jobs by their logs. Without these names, the listing stays.
        """

        def planned() -> dict[int, float]:
            jobs = (dag := self._workflow.dag).needrun_jobs()
            return {dag.jobid(job): seconds.get(str(next(iter(job.log), "")), 1) for job in jobs}

        with suppress(AttributeError, StopIteration):
            asked, dag = self._workflow.output_settings, self._workflow.dag
            handlers = logging.getLogger("snakemake.logging").handlers
            terminal: Any = next(h for h in handlers if h.name == "DefaultStreamHandler")
            detailed = asked.verbose or asked.printshellcmds or asked.quiet
            if terminal.stream.isatty() and not detailed and dag.jobid and dag.needrun_jobs:
                from recmem.workflow.progress import Progress  # tqdm takes a moment to import

                terminal.addFilter(progress := Progress(planned))
                atexit.register(progress.close)
                return True
        return False

    def _get(self, path: str) -> Any:
        try:
            return attrgetter(path)(self._workflow)
        except AttributeError:
            sys.exit(
                f"Error: this Snakemake lacks workflow.{path}, without which recmem cannot tell "
                "old results from new. Install recmem again, which brings a version that has it."
            )
