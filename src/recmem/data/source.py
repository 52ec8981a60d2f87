"""The keys of a study file that say where the data are and how to read them."""

import glob
import re
from collections.abc import Iterable
from itertools import takewhile
from numbers import Real
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from recmem.base import limits
from recmem.base.errors import InputError
from recmem.base.settings import Settings
from recmem.base.text import listed, quoted, require_file
from recmem.data.design import STIMULI, UNSTUDIED, Design, Task, Tree, label_order


def _as_typed(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).strip() if isinstance(value, str | Real | Path) else value


def _one_or_many(value: Any) -> Any:
    many = isinstance(value, Iterable) and not isinstance(value, str | dict | Settings)
    return list(value) if many else [value]


def _keyword(value: Any) -> Any:
    """So that 2AFC and Old/New are understood."""
    return re.sub(r"[/_ ]", "-", value.lower()) if isinstance(value, str) else value


Label = Annotated[str, BeforeValidator(_as_typed)]
Many = BeforeValidator(_one_or_many)
Labels = Annotated[tuple[Label, ...], Many]


class Columns(Settings):
    """The file's name for each column. `null` leaves out a column that has the default name."""

    participant: Label | None = None
    session: Label | None = None
    condition: Label | None = None
    strength: Label | None = None
    stimulus: Label | None = None
    rating: Label | None = None
    response: Label | None = None
    confidence: Label | None = None
    rt: Label | None = None
    ignore: Labels = ()

    @model_validator(mode="after")
    def _check_one_kind_of_answer(self) -> Self:
        if self.rating and (self.response or self.confidence):
            raise ValueError("name either 'rating', or 'response' with 'confidence', not both")
        return self


class Spellings(Settings):
    old: Labels = ()
    new: Labels = ()
    left: Labels = ()
    right: Labels = ()
    neither: Labels = ()


class Codes(Spellings):
    """How the file spells stimuli, and responses too unless `response` says otherwise."""

    response: Spellings | None = None


class TreeColumns(Settings):
    stimulus: Annotated[str, BeforeValidator(_keyword)]
    strength: Label = ""
    condition: Label = ""

    @property
    def tree(self) -> Tree:
        strength = "" if self.stimulus in UNSTUDIED else self.strength
        return Tree(self.stimulus, strength, self.condition)


class Source(Settings):
    trials: Label | None = None
    counts: Label | None = None
    task: Annotated[Task | None, BeforeValidator(_keyword)] = None
    scale: int | None = Field(None, ge=2, le=limits.SCALE)
    lowest: int = Field(default=1, ge=0, le=1)  # the file's number for a scale's first point
    confirm_scale: bool = False  # although nobody uses one of its ends
    columns: Columns = Columns()
    codes: Codes = Codes()
    keep: dict[Label, Annotated[Labels, Field(min_length=1)]] = Field(default_factory=dict)
    reverse: bool | None = None
    trees: tuple[TreeColumns, ...] = ()
    simulated: bool = False

    @model_validator(mode="after")
    def _check_keys_agree(self) -> Self:
        if self.trials and self.counts:
            raise ValueError("give either 'trials' or 'counts', not both")
        if self.trials and self.trees:
            raise ValueError("'trees' describes a file of counts; remove it for 'trials'")
        if (self.trials or self.trees) and not (self.task and self.scale):
            raise ValueError("add 'task' (old-new or 2afc) and 'scale' (the number of points)")
        if self.counts and self.reverse and not self.trees:
            raise ValueError("'reverse' needs 'trees', to know which counts form a scale")
        if self.task:
            self._check_stimuli(self.task)
        trees = [entry.tree for entry in self.trees]
        if len(set(trees)) < len(trees):
            twice = next(tree for i, tree in enumerate(trees) if tree in trees[:i])
            raise ValueError(
                f"'trees' lists {quoted(twice.name)} twice. Tell the two apart by 'condition', "
                "or by 'strength' if the items were studied"
            )
        return self

    def _check_stimuli(self, task: Task) -> None:
        used = {
            "codes": self.codes.model_fields_set - {"response"},
            "codes.response": (self.codes.response or Spellings()).model_fields_set,
            "trees": {entry.stimulus for entry in self.trees},
        }
        for key, words in used.items():
            if strangers := sorted(words - set(STIMULI[task])):
                raise ValueError(
                    f"'{key}' has {listed(strangers)}, but the stimuli of the {task} task are "
                    f"{listed(STIMULI[task])}"
                )

    def stated_design(self) -> Design | None:
        """The design that `trees` describes."""
        if not (self.trees and self.task and self.scale):
            return None
        return Design(self.task, self.scale, tuple(entry.tree for entry in self.trees))

    @property
    def _pattern(self) -> Path:
        if not (pattern := self.trials or self.counts):
            raise InputError("The study names no data. Add 'trials: FILE' or 'counts: FILE'.")
        return Path(pattern).expanduser()

    def file_label(self, path: Path) -> str | None:
        """What tells a file from the others that the pattern matches. None without a pattern."""
        if path == self._pattern:
            return None
        fixed = takewhile(lambda part: not glob.has_magic(part), self._pattern.parts)
        return path.relative_to(Path(*fixed)).with_suffix("").as_posix()

    def files(self) -> list[Path]:
        return matching_files(self._pattern)


def matching_files(path: Path) -> list[Path]:
    """The file of this name, or else those that it matches as a pattern."""
    pattern = str(path)
    if path.exists() or not glob.has_magic(pattern):
        require_file(path)
        return [path]
    matches = sorted(glob.glob(pattern, recursive=True), key=label_order)  # noqa: PTH207
    # Excel keeps a lock file, ~$name.xlsx, beside each open workbook.
    files = [p for p in map(Path, matches) if p.is_file() and not p.name.startswith("~$")]
    if not files:
        raise InputError(f"No file matches {quoted(pattern)} in {Path.cwd()}.")
    return files
