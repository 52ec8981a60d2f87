"""Keeps a receipt for each job: its recipe, and a hash of every file that it wrote.

A file is recmem's own only while it matches a receipt, and current only while that receipt has
today's recipe. No other file is ever removed or overwritten.
"""

import json
import os
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, filterfalse
from pathlib import Path

from recmem.base.errors import InputError
from recmem.base.fingerprints import file_digest
from recmem.workflow.store import write_whole

LOG = Path("logs", "files.log")
STAGING = Path("results", ".unfinished")


@dataclass(frozen=True)
class Receipt:
    """Its file names each path from the study's folder, which may have been renamed since."""

    recipe: str
    files: dict[Path, str]

    @classmethod
    def read(cls, path: str, folder: str) -> "Receipt":
        try:
            recipe, files = json.loads(Path(path).read_bytes()).values()
            inside = (name for name in files if ".." not in Path(name).parts)
            return cls(recipe, {Path(folder, name): files[name] for name in inside})
        except (OSError, ValueError, TypeError, AttributeError):  # then it vouches for nothing
            return cls("", {})

    def write(self, path: str, folder: str) -> None:
        files = {file.relative_to(folder).as_posix(): own for file, own in self.files.items()}
        write_whole(Path(path), json.dumps({"recipe": self.recipe, "files": files}).encode())

    def vouches_for(self, file: Path) -> bool:
        return file in self.files and file_digest(file) == self.files[file]

    def among(self, outputs: Iterable[str]) -> list[Path]:
        """Those of its files that are one of these outputs, or inside one."""
        places = list(map(Path, outputs))
        return [file for file in self.files if any(map(file.is_relative_to, places))]


class Tidier:
    """Clears paths in one folder of results. `inputs` are the resolved paths that studies read."""

    def __init__(self, folder: str, inputs: Iterable[Path]) -> None:
        self._folder, self._inputs = Path(folder), set(inputs)

    def make_way(self, file: Path, receipt: Receipt) -> None:
        """Moves aside whatever stands where `file` is to be written, unless it is recmem's own."""
        if file.resolve() in self._inputs:
            raise InputError(f"{file} is an input, and recmem would write there. Move it.")
        if os.path.lexists(file) and not receipt.vouches_for(file):
            days = (time.strftime("%Y-%m-%d") + f"_{n}" * (n > 1) for n in count(1))
            places = (self._folder / "set-aside" / d / file.relative_to(self._folder) for d in days)
            place = next(filterfalse(os.path.lexists, places))
            place.parent.mkdir(parents=True, exist_ok=True)
            file.rename(place)
            _log(f"Moved {file} to {place}: recmem did not write it as it is.")

    def remove(self, files: Iterable[Path], receipt: Receipt) -> None:
        for file in files:
            if receipt.vouches_for(file) and file.resolve() not in self._inputs:
                file.unlink()
                _log(f"Removed {file}: the settings and data no longer call for it.")


def _log(line: str) -> None:
    print(line, file=sys.stderr)
    LOG.parent.mkdir(exist_ok=True)
    with LOG.open("a", encoding="utf-8") as log:
        print(time.strftime("%Y-%m-%d %H:%M:%S"), line, file=log)
