"""A study's paper-style tables of fits and tests."""

import pandas as pd

from recmem.presentation import apa
from recmem.presentation.blocks import Table
from recmem.presentation.markup import marked_up
from recmem.presentation.tables import by_session, doubts_note, marked
from recmem.presentation.terms import in_group, model_name


def nested_table(summary: pd.DataFrame, note: str) -> Table:
    rows = [
        [
            test.session,
            *map(model_name, (test.restricted, test.general)),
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
    header = ["Restricted", "General", "ΔG²", "df", "p", "Critical", "Rejected"]
    return by_session(
        "Tests of nested models",
        header,
        rows,
        f"{explanation} {doubts_note(list(summary.flag))} {note}",
        2,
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


def aggregate_table(aggregate: pd.DataFrame, note: str) -> Table:
    rows = [
        [
            fit.session,
            model_name(fit.model) + in_group(fit.group),
            apa.decimal(fit.g2),
            str(fit.df),
            apa.decimal(fit.critical_value),
        ]
        for fit in aggregate.itertuples()
    ]
    explanation = "The critical value makes α equal to β for a small effect (ω = 0.1)."
    header = ["Model", "G²", "df", "Critical"]
    return by_session("Fits to the aggregate data", header, rows, f"{explanation} {note}")


def paper_table_files(
    nested_summary: pd.DataFrame, comparisons: pd.DataFrame, note: str
) -> list[str]:
    return marked_up(nested_table(nested_summary, note), comparison_table(comparisons, note))
