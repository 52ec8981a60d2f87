"""What the columns and codes of a trial file probably mean."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from recmem.base.arrays import Bools
from recmem.data import cells
from recmem.data.design import SIDES, STIMULI, Task
from recmem.data.selection import PARTICIPANT
from recmem.data.table import Block

MOST_LEVELS = 8
SELDOM = 0.1  # the share of rows that a factor must fill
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
class Guess:
    """The first rows of the file, and what has been guessed of them."""

    block: Block
    values: dict[int, list[str]]  # of each column that has any, without the missing ones
    roles: dict[str, int] = field(default_factory=dict)

    def named(self, kind: str, suits: Callable[[int], bool]) -> int | None:
        """The unused column that suits and whose name hints most at this kind.

        Columns that are far emptier than the others belong to instructions or practice.
        """
        words = {place: _words(self.block.header[place]) for place in self.values}
        free = sorted(words.keys() - self.roles.values(), key=lambda p: (len(words[p]), p))
        hinted = (place for hint in HINTS[kind] for place in free if hint in words[place])
        filled = {place: self.filled(place).sum() for place in hinted if suits(place)}
        return next((place for place in filled if 2 * filled[place] > max(filled.values())), None)

    def filled(self, place: int) -> Bools:
        return ~self.block.convert(place, cells.is_missing, bool)

    def adds_to(self, place: int, known: int) -> bool:
        """Whether a column varies among rows that have the same value in the known one."""
        rows = self.filled(place) & self.filled(known)
        values, groups = (self.block.columns[p].codes[rows] for p in (place, known))
        return bool(pd.Series(values).groupby(groups).nunique().max() > 1)

    def assign(self, role: str, place: int | None) -> None:
        if place is not None:
            self.roles[role] = place

    def few(self, place: int) -> bool:
        return 2 <= len(self.values[place]) <= MOST_LEVELS

    def names_stimuli(self, place: int) -> bool:
        return self.few(place) and len(_by_word(self.values[place])) > 1

    def numbers(self, place: int) -> list[float]:
        return [cells.number(text) for text in self.values[place]]

    def is_scale(self, place: int) -> bool:
        return all(value.is_integer() for value in self.numbers(place))

    def varies_within_participants(self, place: int) -> bool:
        return "participant" not in self.roles or self.adds_to(place, self.roles["participant"])


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def guess_trial_columns(guess: Guess) -> None:
    header, values = guess.block.header, guess.values
    people = [place for place in values if PARTICIPANT.fullmatch(header[place])]
    guess.assign("participant", max(people, key=lambda p: header[p].lower() != "id", default=None))
    # Of two columns of old and new, the participant's is the one that says so.
    given = [p for p in values if set(_words(header[p])) & {"given", *HINTS["response"]}]
    truth = [p for p in values if set(_words(header[p])) & {"correct", "true", "actual"}]
    guess.assign("stimulus", next(filter(guess.names_stimuli, truth), None))
    if "stimulus" in guess.roles:
        guess.assign(
            "response", next((p for p in given if p not in truth and guess.names_stimuli(p)), None)
        )
    for suits in (guess.names_stimuli, guess.few):
        if "stimulus" not in guess.roles:
            guess.assign("stimulus", guess.named("stimulus", suits))
    answers = guess.named("response", lambda _: True)
    if answers is not None:
        least = guess.filled(answers).sum() / 2
        guess.assign(
            "response",
            guess.named(
                "response", lambda p: len(values[p]) == 2 and guess.filled(p).sum() > least
            ),
        )
    role = "confidence" if "response" in guess.roles else "rating"
    guess.assign(role, guess.named(role, guess.is_scale))
    if "confidence" in guess.roles and not guess.adds_to(
        guess.roles["response"], guess.roles[role]
    ):
        guess.roles["rating"] = guess.roles.pop("confidence")
        del values[guess.roles.pop("response")]
    if "stimulus" not in guess.roles:
        free = (place for place in values if place not in guess.roles.values())
        guess.assign("stimulus", next(filter(guess.names_stimuli, free), None))
    guess.assign("rt", guess.named("rt", lambda p: not np.isnan(guess.numbers(p)).any()))


def _by_word(values: Sequence[str]) -> dict[str, list[str]]:
    codes: dict[str, list[str]] = {}
    for value in values:
        plain = " ".join(_words(value))
        words = (word for word in reversed(MEANINGS) if re.fullmatch(MEANINGS[word], plain))
        if word := next(words, None):
            codes.setdefault(word, []).append(value)
    return codes


def guess_codes(guess: Guess) -> tuple[Task, dict[str, list[str]]]:
    values = guess.values[guess.roles["stimulus"]] if "stimulus" in guess.roles else []
    codes = _by_word(values)
    # The Confidence Database numbers the two alternatives 1 and 2.
    numbered = set(map(cells.code, values)) == {1, 2} and "response" in guess.roles
    numbered = numbered and "old" not in guess.block.header[guess.roles["stimulus"]].lower()
    task: Task = "2afc" if "left" in codes or "right" in codes or numbered else "old-new"
    codes = codes_of(values, task)
    if set(codes) == {"new"}:  # such as lure, weak and strong
        codes["old"] = [value for value in values if value not in codes["new"]]
    return task, codes


def codes_of(values: Sequence[str], task: Task) -> dict[str, list[str]]:
    if task == "old-new" and set(map(cells.code, values)) == {1, 2}:
        return {}  # either may mean old, and a wrong guess would fit without complaint
    if len(values) == 2 and all(map(cells.is_number, values)):
        ascending = sorted(values, key=cells.number)
        return {word: [value] for word, value in zip(SIDES[task], ascending, strict=True)}
    return {word: own for word, own in _by_word(values).items() if word in STIMULI[task]}


def guess_factors(guess: Guess, unstudied_codes: list[str]) -> None:
    block, roles = guess.block, guess.roles
    unstudied = np.zeros(len(block), dtype=bool)
    if "stimulus" in roles:
        unstudied = block.convert(roles["stimulus"], unstudied_codes.__contains__, bool)

    def levels_of(place: int, rows: Bools) -> set[str]:
        return set(block.only(place).where(rows & guess.filled(place)).columns[place].texts)

    def is_strength(place: int) -> bool:
        """Its levels say so, or they set all the unstudied items apart from the studied."""
        lures, targets = levels_of(place, unstudied), levels_of(place, ~unstudied)
        apart = len(lures) <= 1 and unstudied.any() and len(targets) > 1 and not lures & targets
        return bool(apart) or {"weak", "strong"} <= set(map(cells.folded, targets))

    guess.assign("strength", guess.named("strength", guess.few))
    if "strength" not in roles:
        candidates = [*unused_factors(guess), *([roles["stimulus"]] if unstudied.any() else [])]
        guess.assign("strength", next(filter(is_strength, candidates), None))
    if "strength" in roles:
        place = roles["strength"]
        if len(levels_of(place, unstudied) & levels_of(place, ~unstudied)) > 1:
            roles["condition"] = place
    guess.assign("session", guess.named("session", guess.few))
    for place in unused_factors(guess):
        if not guess.varies_within_participants(place):
            if block.header[place].lower().startswith("cond"):
                roles.setdefault("session", place)
        elif block.header[place].lower() == "condition":
            roles["condition"] = place


def unused_factors(guess: Guess) -> list[int]:
    return [
        place
        for place in guess.values
        if guess.few(place)
        and guess.filled(place).mean() > SELDOM
        and place not in guess.roles.values()
        and not set(_words(guess.block.header[place])) & {*HINTS["bookkeeping"], *HINTS["keep"]}
    ]
