"""Joins the sections of a study's analyses into one page, with the verdict first."""

from collections.abc import Callable, Mapping
from typing import Any

from recmem.presentation.blocks import Section
from recmem.presentation.page import page, provenance
from recmem.presentation.results import Results

EXAMPLE = (
    "These trials are simulated from the 2HTM, around the means in Table 1 of Kellen, Singmann, "
    "Vogt and Klauer. The report shows the method; it is no replication of their findings."
)


def study_report(
    found: Mapping[str, Any],
    sections: list[Callable[[Results], Section]],
    name: str,
    seed: int,
    example: bool,
    **facts: Any,
) -> str:
    figures = {key.removesuffix(".png"): found[key] for key in found if key.endswith(".png")}
    results = Results(found, figures, **facts)
    written = [made for section in sections if (made := section(results)).blocks]
    banner = f"{results.note} {EXAMPLE}" if example else results.note
    return page(f"Recognition memory: {name}", [*written, provenance(seed)], banner)
