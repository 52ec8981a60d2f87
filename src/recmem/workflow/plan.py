"""What the Snakefile needs to know about each study, found without reading its data again."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from recmem.base.errors import InputError
from recmem.base.fingerprints import code_digest
from recmem.models.lineup import Lineup
from recmem.simulation.designs import Cell, grid
from recmem.study.config import Config
from recmem.study.settings import Study, read_study
from recmem.workflow.configuration import STUDIES, study_files
from recmem.workflow.store import store, stored, write_once


class Size(NamedTuple):
    """Of the largest participant, over all sessions, and of the largest model."""

    categories: int = 0
    parameters: int = 0


@dataclass(frozen=True)
class Index:
    """Facts about a study's data, and the stored files that hold them."""

    participants: dict[str, str] = field(default_factory=dict)
    trials: str = ""  # only where there are response times
    exclusions: str = ""
    pilot: str = ""
    task: str = ""  # empty for counts without a design
    trial_count: int = 0
    size: Size = field(default_factory=Size)
    planned_size: Size = field(default_factory=Size)
    has_tree_model: bool = False

    @classmethod
    def read(cls, path: Path) -> "Index":
        fields = stored(path)
        sizes = {key: Size(*value) for key, value in fields.items() if key.endswith("size")}
        return cls(**fields | sizes)

    @property
    def files(self) -> list[str]:
        return [
            *self.participants.values(),
            *filter(None, (self.trials, self.exclusions, self.pilot)),
        ]


@dataclass(frozen=True)
class Plan:
    name: str
    study: Study
    lineup: Lineup
    index: Index
    index_file: Path
    config: Config

    @property
    def note(self) -> str:
        return self.study.note

    @property
    def has_rt(self) -> bool:
        return bool(self.index.trials)

    @property
    def has_p_detect(self) -> bool:
        return self.has_rt and bool(self.lineup.threshold_model)

    @property
    def has_mimicry(self) -> bool:
        return bool(self.study.mimicry.replicates and len(self.lineup.named) > 1)

    @cached_property
    def chunks(self) -> list[list[str]]:
        """The files of each fit job's participants."""
        files, size = list(self.index.participants.values()), self.config.participants_per_job
        return [files[first : first + size] for first in range(0, len(files), size)]

    @cached_property
    def cells(self) -> dict[str, Cell]:
        planning = self.study.planning
        cells = grid(planning.trials, planning.new_share, planning.scale) if planning else []
        return {cell.name: cell for cell in cells}

    @cached_property
    def lineups(self) -> dict[str, Lineup]:
        """Each analysis gets only the models that it uses, so that no other can make it rerun."""
        return self.study.lineups(self.lineup)

    @cached_property
    def lineup_files(self) -> dict[str, str]:
        return {key: store(self.index_file.parent, lineup) for key, lineup in self.lineups.items()}

    @property
    def unused_files(self) -> set[Path]:
        used = {self.index_file, *map(Path, [*self.index.files, *self.lineup_files.values()])}
        return set(self.index_file.parent.iterdir()) - used


def study_plans(config: Config) -> dict[str, Plan]:
    plans = {path.stem: _plan(path, config) for path in study_files()}
    if not plans and not config.network.enabled:
        raise InputError(
            f"There is nothing to run: {STUDIES.resolve()} holds no study file and the network "
            "is switched off. Add a NAME.yaml there, or draft one: recmem init . --trials FILE"
        )
    return plans


def _plan(path: Path, config: Config) -> Plan:
    study = read_study(path, config.model_dump(include={"mimicry", "rt"}))
    lineup, folder = study.lineup(path.as_posix()), Path("results", path.stem, "work", "inputs")
    index_file = folder / f"index-{_fingerprint(study, lineup, config.seed)}.json"
    if not _is_whole(index_file):
        # Imported here, since pandas would slow down every parse of the Snakefile.
        from recmem.workflow.indexing import build_index

        print(f"Reading the data of {path}.", file=sys.stderr)
        fields = build_index(study, lineup, path.as_posix(), config.seed, folder)
        write_once(index_file, lambda unfinished: unfinished.write_text(json.dumps(fields)))
    return Plan(path.stem, study, lineup, Index.read(index_file), index_file, config)


def _is_whole(index_file: Path) -> bool:
    return index_file.exists() and all(Path(f).exists() for f in Index.read(index_file).files)


def _fingerprint(study: Study, lineup: Lineup, seed: int) -> str:
    """Of all that the index depends on. It is of content, since time stamps can lie both ways."""
    facts = [
        study.model_dump_json(exclude_unset=True),
        asdict(lineup),
        seed,
        code_digest(Path(__file__)),
    ]
    for file in study.files() if study.trials or study.counts else ():
        with file.open("rb") as content:
            facts += [file.as_posix(), hashlib.file_digest(content, "sha256").hexdigest()]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:20]


def spans(total: int, size: int) -> Sequence[str]:
    """Shards are named by their replicates, so that asking for more keeps those already made."""
    return [f"{done + 1}-{min(done + size, total)}" for done in range(0, total, size)]
