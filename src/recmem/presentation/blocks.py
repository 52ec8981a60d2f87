"""The parts of a report. All text in them is plain: each format escapes it in its own way."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Link:
    """For a cell or a list item of a page."""

    text: str
    target: str


@dataclass(frozen=True)
class Table:
    caption: str
    header: list[str]
    rows: list[list[Any]]  # text, or on a page also links
    note: str = ""
    text_columns: int = 1  # the first columns align left, the numbers after them right


@dataclass(frozen=True)
class Picture:
    caption: str
    png: Path


Block = str | list[Any] | Table | Picture  # a paragraph, a bulleted list, a table or a figure


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
