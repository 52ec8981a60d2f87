"""A first study file, guessed from a trial file's column names and values."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from recmem.arrays import Bools
from recmem.data import cells
from recmem.data.design import SIDES, STIMULI, UNSTUDIED, Task, levels
from recmem.data.plausibility import likely_unit
from recmem.data.selection import LABELS, PARTICIPANT
from recmem.data.table import Block, open_table
from recmem.data.trials import ROLES
from recmem.errors import InputError
from recmem.text import listed, quoted

UNKNOWN = "FILL_IN"
MOST_LEVELS = 8
# Words in a column's name that hint at its role, the most telling first.
HINTS = {
    "stimulus": ("stimulus", "isold", "old", "oldnew", "status", "target", "type", "side", "stim"),
    "response": ("response", "resp", "answer", "choice", "decision", "keys", "key"),
    "confidence": ("confidence", "conf", "certainty", "rating"),
    "rating": ("rating", "confidence", "conf", "response", "resp", "answer", "keys", "key"),
    "rt": ("rt", "latency", "reaction", "reactiontime", "responsetime", "time"),
    "strength": ("strength", "lag", "repetitions", "repetition", "reps", "duration"),
    "session": ("session", "group", "task", "experiment", "exp"),
    "keep": ("excluding", "exclude", "excluded", "include", "included", "practice", "phase"),
    "bookkeeping": ("accuracy", "acc", "correct", "corr", "block", "trial", "date"),
}
MEANINGS = {
    "old": r".*\b(old|target|studied)\b.*|yes|y|o|true",
    "new": r".*\b(new|lure|foil|distractor|unstudied)\b.*|no|n|false",
    "neither": r"neither|new ?new",
    "left": r".*\bleft\b.*|l",
    "right": r".*\bright\b.*|r",
}


@dataclass
class _Draft:
    """The first rows of the file, and what has been guessed of them."""

    block: Block
    values: dict[int, list[str]]  # of each column that has any, without the missing ones
    roles: dict[str, int] = field(default_factory=dict)

    def named(self, kind: str, suits: Callable[[int], bool]) -> int | None:
        """The unused column that suits and whose name hints most at this kind."""
        free = [place for place in self.values if place not in self.roles.values()]
        for hint in HINTS[kind]:
            hinted = [place for place in free if hint in _words(self.block.header[place])]
            for place in sorted(hinted, key=lambda p: len(_words(self.block.header[p]))):
                if suits(place):
                    return place
        return None

    def assign(self, role: str, place: int | None) -> None:
        if place is not None:
            self.roles[role] = place

    def few(self, place: int) -> bool:
        return 2 <= len(self.values[place]) <= MOST_LEVELS

    def numbers(self, place: int) -> list[float]:
        return [cells.number(text) for text in self.values[place]]

    def is_scale(self, place: int) -> bool:
        return all(value.is_integer() for value in self.numbers(place))

    def varies_within_participants(self, place: int) -> bool:
        if "participant" not in self.roles:
            return True
        level, person = (self.block.columns[p].codes for p in (place, self.roles["participant"]))
        return bool(pd.Series(level).groupby(person).nunique().max() > 1)


def draft_study(path: Path, written_as: str) -> str:
    """The YAML text of a study of the trials at `path`, which it calls `written_as`."""
    table = open_table(path, [*ROLES, "id", "subject"])
    block = next(table.blocks(p for p, name in enumerate(table.header) if name), None)
    if block is None:
        raise InputError(f"{path} holds no trials.")
    values = {
        place: present
        for place, column in block.columns.items()
        if (present := sorted({text for text in column.texts if not cells.is_missing(text)}))
    }
    draft = _Draft(block, values)
    _guess_trial_columns(draft)
    task, codes = _guess_codes(draft)
    keep = _keep_lines(draft)
    _guess_factors(draft, [code for word in UNSTUDIED for code in codes.get(word, [])])
    lines = [
        f"# Drafted from the first {len(block):,} rows of the data.",
        f"# Every line is a guess: confirm it, and replace any {UNKNOWN}.",
        f"# The file's columns are {listed(table.header, 60)}.",
        f"trials: {_scalar(written_as)}",
        f"task: {task}  # old-new, or 2afc where the stimulus is the side of the studied item",
        *_scale_lines(draft, task),
        *_column_lines(draft),
        *_code_lines(draft, task, codes),
        *keep,
        *_rt_lines(draft),
    ]
    return "\n".join(lines) + "\n"


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _guess_trial_columns(draft: _Draft) -> None:
    header, values = draft.block.header, draft.values
    people = [place for place in values if PARTICIPANT.fullmatch(header[place])]
    draft.assign("participant", max(people, key=lambda p: header[p].lower() != "id", default=None))
    draft.assign("stimulus", draft.named("stimulus", draft.few))
    draft.assign("response", draft.named("response", lambda place: len(values[place]) == 2))
    role = "confidence" if "response" in draft.roles else "rating"
    draft.assign(role, draft.named(role, draft.is_scale))
    if "stimulus" not in draft.roles:
        free = (p for p in values if draft.few(p) and p not in draft.roles.values())
        draft.assign("stimulus", next((p for p in free if len(_by_word(values[p])) > 1), None))
    draft.assign("rt", draft.named("rt", lambda p: not np.isnan(draft.numbers(p)).any()))


def _by_word(values: Sequence[str]) -> dict[str, list[str]]:
    codes: dict[str, list[str]] = {}
    for value in values:
        plain = " ".join(_words(value))
        words = (word for word in reversed(MEANINGS) if re.fullmatch(MEANINGS[word], plain))
        if word := next(words, None):
            codes.setdefault(word, []).append(value)
    return codes


def _guess_codes(draft: _Draft) -> tuple[Task, dict[str, list[str]]]:
    values = draft.values[draft.roles["stimulus"]] if "stimulus" in draft.roles else []
    codes = _by_word(values)
    # The Confidence Database numbers the two alternatives 1 and 2.
    numbered = set(map(cells.code, values)) == {1, 2} and "response" in draft.roles
    task: Task = "2afc" if "left" in codes or "right" in codes or numbered else "old-new"
    codes = _codes_of(values, task)
    if set(codes) == {"new"}:  # such as lure, weak and strong
        codes["old"] = [value for value in values if value not in codes["new"]]
    return task, codes


def _codes_of(values: Sequence[str], task: Task) -> dict[str, list[str]]:
    if len(values) == 2 and all(map(cells.is_number, values)):
        ascending = sorted(values, key=cells.number)
        return {word: [value] for word, value in zip(SIDES[task], ascending, strict=True)}
    return {word: own for word, own in _by_word(values).items() if word in STIMULI[task]}


def _guess_factors(draft: _Draft, unstudied_codes: list[str]) -> None:
    block, roles = draft.block, draft.roles
    unstudied = np.zeros(len(block), dtype=bool)
    if "stimulus" in roles:
        unstudied = block.convert(roles["stimulus"], unstudied_codes.__contains__, bool)

    def levels_of(place: int, rows: Bools) -> set[str]:
        return set(block.only(place).where(rows).columns[place].texts)

    def is_strength(place: int) -> bool:
        """Its levels say so, or they set all the unstudied items apart from the studied."""
        lures, targets = levels_of(place, unstudied), levels_of(place, ~unstudied)
        apart = len(lures) == 1 and len(targets) > 1 and not lures & targets
        return apart or {"weak", "strong"} <= set(map(cells.folded, targets))

    draft.assign("strength", draft.named("strength", draft.few))
    if "strength" not in roles:
        candidates = [*_unused_factors(draft), *([roles["stimulus"]] if unstudied.any() else [])]
        draft.assign("strength", next(filter(is_strength, candidates), None))
    if "strength" in roles:
        place = roles["strength"]
        if len(levels_of(place, unstudied) & levels_of(place, ~unstudied)) > 1:
            roles["condition"] = place
    draft.assign("session", draft.named("session", draft.few))
    for place in _unused_factors(draft):
        if not draft.varies_within_participants(place):
            if block.header[place].lower().startswith("cond"):
                roles.setdefault("session", place)
        elif block.header[place].lower() == "condition":
            roles["condition"] = place


def _unused_factors(draft: _Draft) -> list[int]:
    return [
        place
        for place in draft.values
        if draft.few(place)
        and place not in draft.roles.values()
        and not set(_words(draft.block.header[place])) & {*HINTS["bookkeeping"], *HINTS["keep"]}
    ]


def _scalar(text: str) -> str:
    plain = re.fullmatch(r"[\w./][\w./-]*", text) and text != "null"
    return text if plain else json.dumps(text, ensure_ascii=False)


def _scale_lines(draft: _Draft, task: Task) -> list[str]:
    roles, (low, high) = draft.roles, SIDES[task]
    place = roles.get("rating", roles.get("confidence"))
    if place is None:
        if "response" in roles:
            return ["scale: 2  # two responses, and no confidence"]
        return [f"scale: {UNKNOWN}  # the number of points on the rating scale"]
    least, most = (int(extreme(draft.numbers(place))) for extreme in (min, max))
    seen = f"{quoted(draft.block.header[place])} runs from {least} to {most}"
    if least < 1:
        seen += "; a scale starts at 1, so recode it or leave rows out with 'keep'"
    if "confidence" in roles:
        return [f"scale: {2 * most}  # twice the confidence levels, 1 the least sure: {seen}"]
    return [
        f"scale: {most}  # from 1 = sure {low} to sure {high}: {seen}",
        f"# reverse: true  # if 1 means sure {high}",
    ]


def _column_lines(draft: _Draft) -> list[str]:
    header, roles = draft.block.header, draft.roles
    needed = {"participant", "stimulus", "response" if "response" in roles else "rating"}
    lines = ["columns:"]
    for role in ROLES:
        if role in roles:
            place = roles[role]
            note = f"  # {listed(levels(draft.values[place]))}" if draft.few(place) else ""
            if role == "condition" and place == roles.get("strength"):
                note = "  # lures have a strength too, as in pure lists; if not, remove this line"
            lines.append(f"  {role}: {_scalar(header[place])}{note}")
        elif role in needed:
            lines.append(f"  {role}: {UNKNOWN}")
        elif role in (*LABELS, "rt") and role in map(cells.folded, header):
            lines.append(f"  {role}: null  # the column of this name is not used as such")
    for place in _unused_factors(draft):
        role = "condition" if draft.varies_within_participants(place) else "session"
        lines.append(
            f"  # Pooled, but could be a {role}: {quoted(header[place])}, "
            f"with {listed(levels(draft.values[place]))}"
        )
    return lines


def _code_lines(draft: _Draft, task: Task, codes: dict[str, list[str]]) -> list[str]:
    def entries(found: dict[str, list[str]], indent: str) -> list[str]:
        words = [word for word in STIMULI[task] if word in found or word in SIDES[task]]
        spellings = (", ".join(map(_scalar, found.get(word, [UNKNOWN]))) for word in words)
        return [f"{indent}{w}: [{own}]" for w, own in zip(words, spellings, strict=True)]

    lines = ["codes:  # how the file spells each stimulus and response", *entries(codes, "  ")]
    if "response" in draft.roles:
        responses = draft.values[draft.roles["response"]]
        if not set(responses) <= {value for own in codes.values() for value in own}:
            lines += ["  response:", *entries(_codes_of(responses, task), "    ")]
    return lines


def _keep_lines(draft: _Draft) -> list[str]:
    if (place := draft.named("keep", draft.few)) is None:
        return []
    name, values = _scalar(draft.block.header[place]), draft.values[place]
    wanted = [value for value in values if cells.folded(value) in ("include", "keep", "test")]
    line = f"keep: {{{name}: [{', '.join(map(_scalar, wanted)) or UNKNOWN}]}}"
    return [f"{'' if wanted else '# '}{line}  # the rows to analyse, of {listed(values)}"]


def _rt_lines(draft: _Draft) -> list[str]:
    if "rt" not in draft.roles:
        return []
    median = float(np.nanmedian(draft.block.numbers(draft.roles["rt"])))
    return [f"rt: {{unit: {likely_unit(median)}}}  # the median is {median:g}"]
