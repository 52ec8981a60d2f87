"""The working folder: its studies, the jobs that they call for, and what earlier runs left."""

import os
import shutil
from pathlib import Path
from typing import Any

from recmem.analyses.summary.declaration import SUMMARY, AllStudies
from recmem.base.errors import InputError
from recmem.network.declaration import NETWORK
from recmem.network.run import NetworkRun
from recmem.steps.graph import Graph
from recmem.steps.job import Job, receipt_path
from recmem.study.catalogue import ANALYSES
from recmem.workflow.configuration import STUDIES, misnamed, name_near_misses, study_files
from recmem.workflow.lock import lock_folder
from recmem.workflow.receipts import STAGING, Receipt, Tidier
from recmem.workflow.store import STORE
from recmem.workflow.studies import load_study, read_settings


class Folder:
    def __init__(self, config: Any) -> None:
        self.network = Graph(NetworkRun(config.network, config.seed), [NETWORK])
        self.studies: dict[str, Graph] = {}
        self.problems: dict[str, str] = {}  # of the studies that cannot run
        self._stored: set[str] = set()
        read = {NetworkRun.name: self.network.owner.input_files()}
        name_near_misses()
        refused = misnamed(paths := study_files())
        self.problems |= {path.name: message for path, message in refused.items()}
        for path in (path for path in paths if path not in refused):
            try:
                settings = read_settings(path, config)
                read[path.stem] = settings.input_files()
                study, stored = load_study(path, settings, config)
            except (InputError, OSError) as error:
                named = path.name in str(error)
                self.problems[path.stem] = str(error) if named else f"{path}: {error}"
            else:
                self.studies[study.name] = Graph(study, ANALYSES)
                self._stored |= {each.key for each in stored}
        if not (self.studies or self.problems or config.network.enabled):
            raise InputError(
                f"There is nothing to run: {STUDIES.resolve()} holds no study file and the network "
                "is switched off. Add a NAME.yaml there, or draft one: recmem init . --trials FILE"
            )
        self.inputs = self._inputs_among_results(read)
        sound = {name: graph for name, graph in self.studies.items() if name not in self.problems}
        network = config.network.enabled and NetworkRun.name not in self.problems
        self.summary = Graph(AllStudies(sound, sorted(self.problems), network), [SUMMARY])

    def _inputs_among_results(self, read: dict[str, list[Path]]) -> list[Path]:
        """Refuses a study that reads a file which some job would write."""
        outputs = {
            Path(graph.owner.folder, path).resolve()
            for graph in (self.network, *self.studies.values())
            for step in graph.steps.values()
            if not graph.left_out(step)
            for path in step.makes
        } | {Path(AllStudies.folder, path).resolve() for s in SUMMARY.steps for path in s.makes}
        found, folders = [], {path.parent for path in outputs}
        for name, files in read.items():
            for file in files:
                if (real := file.resolve()) in outputs:
                    self.problems[name] = (
                        f"{file} is an input of {name}, and also where recmem writes a result. "
                        "Move the file out of results/, and name it by its new path."
                    )
                found += [real] * any(map(folders.__contains__, real.parents))
        return found

    def claim(self) -> None:
        """Takes the lock, and removes recmem's own results of steps that are now left out."""
        lock_folder()
        shutil.rmtree(STAGING, ignore_errors=True)
        self._remove_left_out(self.summary)
        if self.problems:  # such a study may read any file, and may soon want its stored data
            return
        for file in STORE.glob("[!.]*"):
            if file.name not in self._stored:
                file.unlink()
        for graph in (self.network, *self.studies.values()):
            self._remove_left_out(graph)

    def _remove_left_out(self, graph: Graph) -> None:
        folder = graph.owner.folder
        for step in filter(graph.left_out, graph.steps.values()):
            receipt = Receipt.read(receipt_path(folder, step.name), folder)
            final = (f"{folder}/{path}" for path in step.makes if not path.startswith("work/"))
            Tidier(folder, self.inputs).remove(receipt.among(final), receipt)


def is_stale(job: Job) -> bool:
    """Whether any of the job's files is not what its recipe makes. Missing ones do not count."""
    receipt = Receipt.read(job.receipt, job.folder)
    files = [Path(path) for path in declared(job) if os.path.lexists(path)]
    # Snakemake does not know the files inside a folder, so it would not miss one.
    files += receipt.among(path for path in job.outputs.values() if path.endswith("/"))
    return bool(files) and not (
        receipt.recipe == job.recipe and all(map(receipt.vouches_for, files))
    )


def declared(job: Job) -> list[str]:
    """The outputs that Snakemake is told of. It would delete a folder with all that is in it."""
    return [path for path in job.outputs.values() if not path.endswith("/")]
