"""What the report calls a measure, a parameter and a term."""

from collections.abc import Mapping

from recmem.analyses.roc.measures import NAMES
from recmem.presentation.terms import model_name, symbol_name


def measure_name(model: str, measure: str, families: Mapping[str, str]) -> str:
    if not model:
        return NAMES[measure]
    return symbol_name(measure) if families[model] else measure


def full_name(model: str, measure: str, families: Mapping[str, str]) -> str:
    return f"{model_name(model)} {measure_name(model, measure, families)}".strip()


def term_name(term: str) -> str:
    return term.replace(":", " × ")
