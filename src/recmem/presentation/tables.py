"""Helps to lay out tables by session, and to mark doubtful tests in them."""

from collections.abc import Sequence

from recmem.data.design import ONLY_SESSION
from recmem.fitting.records import BOUND, NOT_IDENTIFIED, ORDER, SPARSE
from recmem.presentation.blocks import Table

MARKS = {SPARSE: "s", BOUND: "b", NOT_IDENTIFIED: "u", ORDER: "o"}
DOUBTS = {
    SPARSE: "the tables are sparse, so χ² is a poor reference and nothing is concluded from it",
    BOUND: "the restriction lies on a bound, so χ² is conservative",
    NOT_IDENTIFIED: "the restriction leaves another parameter unidentified, so χ² does not apply",
    ORDER: "the restriction removes no parameter, so χ² does not apply",
}


def by_session(
    caption: str, header: list[str], rows: list[list[str]], note: str, text_columns: int = 1
) -> Table:
    """Each row starts with its session, which is dropped where the study has none."""
    if all(row[0] == ONLY_SESSION for row in rows):
        return Table(caption, header, [row[1:] for row in rows], note.strip(), text_columns)
    return Table(caption, ["Session", *header], rows, note.strip(), text_columns + 1)


def marked(cell: str, flag: str) -> str:
    marks = [mark for doubt, mark in MARKS.items() if doubt in flag]
    return f"{cell} ({', '.join(marks)})" if marks else cell


def doubts_note(flags: Sequence[str]) -> str:
    return " ".join(
        f"({MARKS[d]}) Here {text}." for d, text in DOUBTS.items() if any(d in f for f in flags)
    )
