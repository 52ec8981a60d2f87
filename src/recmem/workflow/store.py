"""Files named by their content: a job's input changes exactly when what it holds does."""

import hashlib
import json
import os
import pickle
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from recmem.data.design import DataSet


def store_bytes(folder: Path, content: bytes, suffix: str) -> str:
    path = folder / f"{hashlib.sha256(content).hexdigest()[:20]}{suffix}"
    write_once(path, lambda unfinished: unfinished.write_bytes(content))
    return path.as_posix()


def write_once(path: Path, write: Callable[[Path], Any]) -> None:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.urandom(6).hex()}")
        write(unfinished)
        unfinished.replace(path)


def store(folder: Path, value: Any) -> str:
    """`value` is JSON data, in which dataclasses count as objects."""
    return store_bytes(folder, json.dumps(value, default=asdict).encode(), ".json")


def stored(path: Path) -> Any:
    return json.loads(path.read_bytes())


def stored_datasets(paths: Iterable[Path]) -> list[DataSet]:
    return [DataSet.from_json(fields) for path in paths for fields in stored(path)]


def hand_on(results: Iterable[Any], path: Path) -> None:
    """For results that only a later job reads."""
    path.write_bytes(pickle.dumps(list(results)))


def handed_on(paths: Iterable[Path]) -> list[Any]:
    return [result for path in paths for result in pickle.loads(path.read_bytes())]
