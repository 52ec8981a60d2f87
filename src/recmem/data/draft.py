"""A first study file, written from guesses about a trial file."""

import json
import re
from pathlib import Path

import numpy as np

from recmem.base.errors import InputError
from recmem.base.text import listed, quoted
from recmem.data import cells
from recmem.data.design import SIDES, STIMULI, UNSTUDIED, Task, levels
from recmem.data.guesses import (
    Guess,
    codes_of,
    guess_codes,
    guess_factors,
    guess_trial_columns,
    unused_factors,
)
from recmem.data.selection import LABELS
from recmem.data.source import matching_files
from recmem.data.table import open_table
from recmem.data.trials import ROLES

UNKNOWN = "FILL_IN"


def draft_study(path: Path, written_as: str) -> str:
    """The YAML text of a study of the trials at `path`, which it calls `written_as`.

    Of a pattern's files, the first stands for all.
    """
    first = matching_files(path.expanduser())[0]
    table = open_table(first, [*ROLES, "id", "subject"])
    block = next(table.blocks(p for p, name in enumerate(table.header) if name), None)
    if block is None:
        raise InputError(f"{path} holds no trials.")
    values = {
        place: present
        for place, column in block.columns.items()
        if (present := sorted({text for text in column.texts if not cells.is_missing(text)}))
    }
    guess = Guess(block, values)
    guess_trial_columns(guess)
    keep = _keep_lines(guess)
    task, codes = guess_codes(guess)
    guess_factors(guess, [code for word in UNSTUDIED for code in codes.get(word, [])])
    lines = [
        f"# Drafted from the first {len(block):,} rows of the data.",
        f"# Every line is a guess: confirm it, and replace any {UNKNOWN}.",
        f"# The file's columns are {listed(table.header, 60)}.",
        f"trials: {_scalar(written_as)}",
        f"task: {task}  # old-new, or 2afc where the stimulus is the side of the studied item",
        *_scale_lines(guess, task),
        *_column_lines(guess, is_pattern=first != path),
        *_code_lines(guess, task, codes),
        *keep,
        *_rt_lines(guess),
    ]
    return "\n".join(lines) + "\n"


def _scalar(text: str) -> str:
    plain = re.fullmatch(r"[\w./][\w./-]*", text) and text != "null"
    return text if plain else json.dumps(text, ensure_ascii=False)


def _scale_lines(guess: Guess, task: Task) -> list[str]:
    roles, (low, high) = guess.roles, SIDES[task]
    place = roles.get("rating", roles.get("confidence"))
    if place is None:
        if "response" in roles:
            return ["scale: 2  # two responses, and no confidence"]
        return [f"scale: {UNKNOWN}  # the number of points on the rating scale"]
    least, most = (int(extreme(guess.numbers(place))) for extreme in (min, max))
    seen = f"{quoted(guess.block.header[place])} runs from {least} to {most}"
    lowest = int(least != 0)
    points = most + 1 - lowest
    start = [] if lowest else ["lowest: 0  # if 0 means no answer, use 'keep' and a smaller scale"]
    if "confidence" in roles:
        meaning = f"twice the confidence levels, {lowest} the least sure"
        return [f"scale: {2 * points}  # {meaning}: {seen}", *start]
    return [
        f"scale: {points}  # from {lowest} = sure {low} to sure {high}: {seen}",
        *start,
        f"# reverse: true  # if {lowest} means sure {high}",
    ]


def _column_lines(guess: Guess, is_pattern: bool) -> list[str]:
    header, roles = guess.block.header, guess.roles
    needed = {"participant", "stimulus", "response" if "response" in roles else "rating"}
    lines = ["columns:"]
    for role in ROLES:
        if role in roles:
            place = roles[role]
            note = f"  # {listed(levels(guess.values[place]))}" if guess.few(place) else ""
            if role == "condition" and place == roles.get("strength"):
                note = "  # lures have a strength too, as in pure lists; if not, remove this line"
            lines.append(f"  {role}: {_scalar(header[place])}{note}")
        elif is_pattern and role in LABELS:
            continue  # it may vary between the files, which also name the participants
        elif role in needed:
            lines.append(f"  {role}: {UNKNOWN}")
        elif role in (*LABELS, "rt") and role in map(cells.folded, header):
            lines.append(f"  {role}: null  # the column of this name is not used as such")
    for place in unused_factors(guess):
        role = "condition" if guess.varies_within_participants(place) else "session"
        lines.append(
            f"  # Pooled, but could be a {role}: {quoted(header[place])}, "
            f"with {listed(levels(guess.values[place]))}"
        )
    return lines


def _code_lines(guess: Guess, task: Task, codes: dict[str, list[str]]) -> list[str]:
    def entries(found: dict[str, list[str]], indent: str) -> list[str]:
        words = [word for word in STIMULI[task] if word in found or word in SIDES[task]]
        spellings = (", ".join(map(_scalar, found.get(word, [UNKNOWN]))) for word in words)
        return [f"{indent}{w}: [{own}]" for w, own in zip(words, spellings, strict=True)]

    lines = ["codes:  # how the file spells each stimulus and response", *entries(codes, "  ")]
    if "response" in guess.roles:
        responses = guess.values[guess.roles["response"]]
        if not set(responses) <= {value for own in codes.values() for value in own}:
            lines += ["  response:", *entries(codes_of(responses, task), "    ")]
    return lines


def _keep_lines(guess: Guess) -> list[str]:
    phases = (p for p in unused_factors(guess) if "test" in map(cells.folded, guess.values[p]))
    if (place := next(phases, guess.named("keep", guess.few))) is None:
        return []
    name, values = _scalar(guess.block.header[place]), guess.values.pop(place)
    wanted = [value for value in values if cells.folded(value) in ("include", "keep", "test")]
    if wanted:
        guess.block = guess.block.where(guess.block.convert(place, wanted.__contains__, bool))
        for other in list(guess.values):
            present = set(guess.block.columns[other].texts)
            guess.values[other] = [v for v in guess.values[other] if v in present] or guess.values[
                other
            ]
    line = f"keep: {{{name}: [{', '.join(map(_scalar, wanted)) or UNKNOWN}]}}"
    return [f"{'' if wanted else '# '}{line}  # the rows to analyse, of {listed(values)}"]


def _rt_lines(guess: Guess) -> list[str]:
    if "rt" not in guess.roles:
        return []
    median = float(np.nanmedian(guess.block.numbers(guess.roles["rt"])))
    return [f"rt: {{unit: {cells.likely_unit(median)}}}  # the median is {median:g}"]
