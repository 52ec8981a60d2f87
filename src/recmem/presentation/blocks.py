"""The parts of a report. All text in them is plain: each format escapes it in its own way."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Table:
    caption: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    text_columns: int = 1  # the first columns align left, the numbers after them right


@dataclass(frozen=True)
class Picture:
    caption: str
    png: Path


Block = str | list[str] | Table | Picture  # a paragraph, a bulleted list, a table or a figure


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
