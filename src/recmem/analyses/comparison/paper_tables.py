"""A study's paper-style tables of fits and tests."""

from collections.abc import Mapping

import pandas as pd

from recmem.presentation import apa
from recmem.presentation.blocks import Table
from recmem.presentation.markup import marked_up
from recmem.presentation.tables import by_session, doubts_note, marked
from recmem.presentation.terms import model_name, ties_name


def nested_table(summary: pd.DataFrame, families: Mapping[str, str], note: str) -> Table:
    rows = [
        [
            test.session,
            *map(model_name, (test.restricted, test.general)),
            ties_name(test.ties, bool(families[test.general])),
            apa.decimal(test.delta_g2),
            f"{test.df:,}",
            marked(apa.p_cell(test.p), test.flag),
            apa.decimal(test.critical_value),
            apa.percent(test.rejected_share),
        ]
        for test in summary.itertuples()
    ]
    explanation = (
        "ΔG² and df are summed over participants. The critical value makes α equal to β for a "
        "small effect (ω = 0.1). Rejected is the share of participants with p < .05."
    )
    header = ["Restricted", "General", "Ties", "ΔG²", "df", "p", "Critical", "Rejected"]
    return by_session(
        "Tests of nested models",
        header,
        rows,
        f"{explanation} {doubts_note(list(summary.flag))} {note}",
        3,
    )


def comparison_table(comparisons: pd.DataFrame, note: str) -> Table:
    rows = [
        [
            pair.session,
            *map(model_name, (pair.first, pair.second)),
            pair.criterion.upper(),
            *map(str, (pair.first_wins, pair.second_wins, pair.ties)),
            apa.decimal(pair.difference),
            f"{pair.v:.10g}",
            apa.p_cell(pair.p),
        ]
        for pair in comparisons.itertuples()
    ]
    explanation = (
        "Wins count participants. The difference is first minus second, summed, so a negative one "
        "favours the first model. V is Wilcoxon's sum of the ranks that favour the second."
    )
    header = ["First", "Second", "By", "First wins", "Second wins", "Ties", "Difference", "V", "p"]
    return by_session("Comparison of models", header, rows, f"{explanation} {note}", 3)


def paper_table_files(
    nested_summary: pd.DataFrame, comparisons: pd.DataFrame, families: Mapping[str, str], note: str
) -> list[str]:
    return marked_up(
        nested_table(nested_summary, families, note), comparison_table(comparisons, note)
    )
