"""From tables with a row per trial to labels and ratings, every cell checked."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from recmem.base import limits
from recmem.base.arrays import Bools
from recmem.base.errors import InputError
from recmem.base.text import listed, quoted
from recmem.data import cells
from recmem.data.design import ONLY_SESSION, SIDES, STIMULI, UNSTUDIED, Task
from recmem.data.selection import (
    EMPTY_FILE,
    LABELS,
    PARTICIPANT,
    Exclusions,
    Filter,
    filtered_by,
    find_columns,
    label,
)
from recmem.data.source import Source, Spellings
from recmem.data.table import Block, Table

ANSWERS = ("rating", "response", "confidence")
ROLES = (*LABELS, "stimulus", *ANSWERS, "rt")
UNANSWERED = "no response"
ABORTED_ROWS = 10  # a run that was given up before its first answer has written no more


def read_trials(
    tables: Iterable[tuple[Table, str | None]], source: Source, origin: str
) -> tuple[pd.DataFrame, Exclusions, bool]:
    """The counted trials, with ratings and RTs as the file has them, what was left out, and
    whether the ratings were made of a response and a confidence.

    Each table comes with the name of its participant, if it may lack a column for that.
    """
    reader = _Reader(source, origin)
    for table, owner in tables:
        if not (owner and reader.sets_aside(table, owner)):
            reader.read(table, owner)
    if not reader.first and reader.set_aside:
        reader.read(*reader.set_aside)  # to say what the files lack
    reader.filter.check_all_met()
    return reader.trials(), reader.exclusions, bool(reader.first and "response" in reader.first[1])


class _Reader:
    def __init__(self, source: Source, origin: str) -> None:
        if not (source.task and source.scale):
            raise InputError(f"{origin}: trials need a 'task' and a 'scale'.")
        self.source, self.origin = source, origin
        self.task: Task = source.task
        self.scale = source.scale
        self.stimuli = _meanings(source.codes, STIMULI[self.task], origin)
        self.responses = _meanings(source.codes.response or source.codes, SIDES[self.task], origin)
        self.filter = Filter(source, origin)
        self.exclusions: Exclusions = defaultdict(int)
        self.labels: dict[str, dict[str, int]] = {role: {} for role in LABELS}
        self.parts: dict[str, list[NDArray[Any]]] = {}
        self.first: tuple[str, set[str]] | None = None
        self.set_aside: tuple[Table, str] | None = None
        self.rows = 0

    def sets_aside(self, table: Table, owner: str) -> bool:
        """Whether this file of a pattern is what an aborted run leaves behind."""
        names = (getattr(self.source.columns, role) or role for role in ANSWERS)
        most = 0 if any(table.find(name) is not None for name in names) else ABORTED_ROWS
        rows = 0
        for block in table.blocks([0] if table.header else []):
            if (rows := rows + len(block)) > most:
                return False
        self.exclusions[ONLY_SESSION, owner, EMPTY_FILE] = rows
        self.set_aside = self.set_aside or (table, owner)
        return True

    def read(self, table: Table, owner: str | None) -> None:
        places, keep = self.columns(table, owner), self.filter.places(table)
        self.check_like_first(table, set(places))
        absent = {"session": ONLY_SESSION, "participant": owner or ""}
        label_places = [places[role] for role in LABELS if role in places]
        for block in table.blocks([*places.values(), *keep.values()]):
            self.rows += len(block)
            limits.refuse_above(limits.ROWS, self.rows, "rows", self.source.trials or table.name)
            checks = {
                filtered_by(name): self.filter.passes(block, name, place, label_places)
                for name, place in keep.items()
            }
            checks[UNANSWERED] = self.answered(block, places)
            kept = np.ones(len(block), dtype=bool)
            for reason, passes in checks.items():
                self.exclude(block.where(kept & ~passes), places, absent, reason)
                kept &= passes
            if kept.any():
                self.add(block.where(kept), places, absent)

    def columns(self, table: Table, owner: str | None) -> dict[str, int]:
        named = self.source.columns
        places = find_columns(table, self.source, ROLES, self.origin)
        two_steps = named.response or named.confidence
        if two_steps or ("rating" not in places and "response" in places):
            places.pop("rating", None)
            needed = ["response", "confidence"] if self.scale > 2 else ["response"]
            if self.scale % 2:
                raise InputError(
                    f"{self.origin}: with a response and a confidence, 'scale' is twice the number "
                    f"of confidence levels, so it cannot be {self.scale}."
                )
            if self.scale == 2 and not named.confidence:
                places.pop("confidence", None)
        else:
            places = {role: places[role] for role in places if role not in ANSWERS[1:]}
            needed = ["rating"]
        # A file that seems to name its participants must not pass for one person's.
        names_people = any(map(PARTICIPANT.fullmatch, table.header))
        if not owner or (names_people and "participant" not in named.model_fields_set):
            needed.insert(0, "participant")
        for role in (*needed, "stimulus"):
            if role not in places:
                remedy = f"Give the file's name for it in {self.origin}: columns: {{{role}: NAME}}."
                places[role] = table.require(role, remedy)
        return places

    def check_like_first(self, table: Table, roles: set[str]) -> None:
        self.first = first_name, first_roles = self.first or (table.name, roles)
        if roles != first_roles:
            raise InputError(
                f"Only one of {first_name} and {table.name} has the column "
                f"{listed(sorted(roles ^ first_roles))}. All files need the same columns."
            )

    def answered(self, block: Block, places: dict[str, int]) -> Bools:
        def given(role: str) -> Bools:
            codes = self.responses if role == "response" else {}
            return block.convert(
                places[role], lambda t: not cells.is_missing(t) or cells.code(t) in codes, bool
            )

        return np.logical_and.reduce([given(role) for role in ANSWERS if role in places])

    def exclude(
        self, block: Block, places: dict[str, int], absent: dict[str, str], reason: str
    ) -> None:
        sessions, participants = (
            block.convert(places[role], str) if role in places else [absent[role]] * len(block)
            for role in ("session", "participant")
        )
        for who, trials in Counter(zip(sessions, participants, strict=True)).items():
            self.exclusions[*who, reason] += trials

    def add(self, block: Block, places: dict[str, int], absent: dict[str, str]) -> None:
        words = STIMULI[self.task]
        stimulus = block.convert(places["stimulus"], self.decoder(self.stimuli, words), np.int8)
        studied = np.array([word not in UNSTUDIED for word in words])[stimulus]
        part = {"stimulus": stimulus, "rating": self.ratings(block, places)}
        for role, known in self.labels.items():
            part[role] = np.zeros(len(block), dtype=np.int32)
            labelled = (studied | (role != "strength")) & (role in places)
            if not labelled.all():
                part[role][:] = known.setdefault(absent.get(role, ""), len(known))
            if labelled.any():
                rows = block.only(places[role]).where(labelled)
                part[role][labelled] = rows.convert(places[role], _numberer(known), np.int32)
            limits.refuse_above(limits.DATA_SETS, len(known), f"{role} labels", block.name)
        if "rt" in places:
            part["rt"] = block.numbers(places["rt"])
        for name, values in part.items():
            self.parts.setdefault(name, []).append(values)

    def ratings(self, block: Block, places: dict[str, int]) -> NDArray[np.int16]:
        if "rating" in places:
            return block.convert(places["rating"], self.point(self.scale), np.int16)
        half = self.scale // 2
        high = block.convert(
            places["response"], self.decoder(self.responses, SIDES[self.task]), bool
        )
        confidence: Any = 1
        if "confidence" in places:
            confidence = block.convert(places["confidence"], self.point(half), np.int16)
        return np.where(high, half + confidence, half + 1 - confidence).astype(np.int16)

    def decoder(self, meanings: dict[object, int], words: Sequence[str]) -> Callable[[str], int]:
        def decode(text: str) -> int:
            if (meaning := meanings.get(cells.code(text))) is None:
                raise ValueError(
                    f"is not a code for {' or '.join(words)}. Say how the file spells them under "
                    f"'codes' in {self.origin}, or leave such rows out with 'keep'"
                )
            return meaning

        return decode

    def point(self, points: int) -> Callable[[str], int]:
        lowest = self.source.lowest

        def on_scale(text: str) -> int:
            value = cells.number(text)
            if not (lowest <= value < lowest + points and value.is_integer()):
                remedy = (
                    f"Check 'scale: {self.scale}'"
                    if value
                    else "If the scale starts at 0, set 'lowest: 0'"
                )
                raise ValueError(
                    f"is not a whole number from {lowest} to {lowest + points - 1}. {remedy} in "
                    f"{self.origin}, or leave such rows out with 'keep'"
                )
            return int(value) + 1 - lowest

        return on_scale

    def trials(self) -> pd.DataFrame:
        if not self.parts:
            why = "every row is filtered out or unanswered" if self.rows else "it has no rows"
            raise InputError(f"{self.source.trials or self.origin} holds no trials: {why}.")
        columns = {name: np.concatenate(self.parts.pop(name)) for name in list(self.parts)}
        names = {role: list(known) for role, known in self.labels.items()}
        names["stimulus"] = list(STIMULI[self.task])
        labels = {n: pd.Categorical.from_codes(columns.pop(n), names[n]) for n in names}
        return pd.DataFrame(labels | columns, copy=False)


def _numberer(known: dict[str, int]) -> Callable[[str], int]:
    return lambda text: known.setdefault(label(text), len(known))


def _meanings(spellings: Spellings, words: Sequence[str], origin: str) -> dict[object, int]:
    meanings: dict[object, int] = {}
    for place, word in enumerate(words):
        for spelling in getattr(spellings, word) or [word]:
            if (other := meanings.setdefault(cells.code(spelling), place)) != place:
                raise InputError(
                    f"{origin}: under 'codes', {quoted(spelling)} means both {words[other]} and "
                    f"{word}. Give each its own code."
                )
    return meanings
