"""Loads a study for the Snakefile, reading its data only if they or their reader have changed."""

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from recmem.base.fingerprints import code_digest, digest, file_digest, source_of
from recmem.base.packing import pack
from recmem.steps.loaded_study import LoadedStudy
from recmem.steps.references import Stored
from recmem.study.catalogue import ANALYSES
from recmem.study.config import SHARED
from recmem.study.settings import read_study
from recmem.workflow.store import STATE, fetch, is_whole, store, write_whole


def read_settings(path: Path, config: Any) -> Any:
    return read_study(path, config.model_dump(include={analysis.name for analysis in SHARED}))


def load_study(path: Path, settings: Any, config: Any) -> tuple[LoadedStudy, list[Stored]]:
    """Gives the study, and all that is stored for it."""
    origin, lineup = path.as_posix(), settings.lineup(path.as_posix())
    study = LoadedStudy(
        path.stem, origin, settings, lineup, config.seed, ANALYSES, config.participants_per_job
    )
    fingerprint, pointer = _fingerprint(study), STATE / "indexes" / study.name
    with suppress(OSError, ValueError):
        known, key = pointer.read_text().split()
        if known == fingerprint:
            index, kept = fetch(Stored(key))
            if all(map(is_whole, kept)):
                return replace(study, index=index), [Stored(key), *kept]
    # Imported here, since pandas would slow down every start.
    from recmem.study.indexing import indexed
    from recmem.study.loading import load_data

    def keep(value: Any) -> Stored:
        kept.append(store(value))
        return kept[-1]

    print(f"Reading the data of {path}.", file=sys.stderr)
    kept = []
    study = indexed(study, load_data(study), keep)
    write_whole(pointer, f"{fingerprint} {keep((study.index, kept)).key}".encode())
    return study, kept


def _fingerprint(study: LoadedStudy) -> str:
    """Of all that the index depends on. It is of content, since time stamps can lie both ways."""
    modules = [__name__, *(each.prepare.partition(":")[0] for each in ANALYSES if each.prepare)]
    facts = [
        study.settings.model_dump_json(exclude_unset=True),
        study.seed,
        [code_digest(source_of(module)) for module in modules],
        [[file, file_digest(file)] for file in study.settings.input_files()],
    ]
    return digest(pack(facts))
