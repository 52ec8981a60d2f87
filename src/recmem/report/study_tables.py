"""A study's paper-style tables of fits and tests."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from recmem.data.design import ONLY_SESSION, label_order
from recmem.fitting.records import BOUND, NOT_IDENTIFIED, ORDER, SPARSE
from recmem.report import apa
from recmem.report.blocks import Table
from recmem.report.terms import model_name, symbol_name, with_labels

MARKS = {SPARSE: "s", BOUND: "b", NOT_IDENTIFIED: "u", ORDER: "o"}
DOUBTS = {
    SPARSE: "the tables are sparse, so χ² is a poor reference and nothing is concluded from it",
    BOUND: "the restriction lies on a bound, so χ² is conservative",
    NOT_IDENTIFIED: "the restriction leaves another parameter unidentified, so χ² does not apply",
    ORDER: "the restriction removes no parameter, so χ² does not apply",
}
LOOSE = "†"
SERIES = re.compile(r"(delta_[on]|gamma(?:_[on])?|c)\d+")
PAPER_ORDER = ["Do", "Dn", "R", "w", "mu", "mu2", "sigma", "g", "delta_o", "delta_n"]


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


def table1(
    goodness: pd.DataFrame,
    means: pd.DataFrame,
    models: Sequence[str],
    families: Mapping[str, str],
    note: str,
) -> Table:
    sessions = list(goodness.session.unique())
    cells: dict[tuple[str, str], dict[str, str]] = {}
    # Where the UVSD has no estimates, those of the EVSD, which fits alike, stand in for them.
    blank = means[(means.model.map(families) == "uvsd") & (means.symbol == "sigma")]["mean"].isna()
    for model in dict.fromkeys([*models, *["evsd"] * bool(blank.any())]):
        for fit in goodness[goodness.model == model].itertuples():
            facts = {
                "Summed G² (df)": f"{apa.decimal(fit.g2)} ({fit.df:,})",
                "p < .05": marked(apa.percent(fit.misfit_share), SPARSE * fit.sparse),
                "Win": apa.percent(fit.aic_win_share),
            }
            own = means[(means.model == model) & (means.session == fit.session)]
            for name, cell in (facts | dict(_mean_cells(own, bool(families[model])))).items():
                cells.setdefault((model, name), {})[fit.session] = cell
    rows = [
        [
            model_name(model) if name.startswith("Summed G²") else "",
            name,
            *(own.get(s, "") for s in sessions),
        ]
        for (model, name), own in cells.items()
    ]
    explanation = (
        "p < .05 is the share of participants with a significant misfit, and Win the share for "
        "whom the model has the lowest AIC. Parameters are means over participants; "
        "distributions run from the lowest confidence to the highest. A dash marks what the "
        "design cannot identify. "
    )
    if any(LOOSE in cell for row in rows for cell in row[2:]):
        explanation += (
            f"{LOOSE} The mean includes estimates for which a distant value fits equally well, as "
            "at ceiling; mean_parameters.csv has their number and the median. "
        )
    header = [
        "Model",
        "",
        *("Value" if session == ONLY_SESSION else session for session in sessions),
    ]
    remarks = f"{explanation}{doubts_note([SPARSE] * bool(goodness['sparse'].any()))} {note}"
    return Table(
        "Table 1. Goodness of fit and parameter estimates",
        header,
        rows,
        " ".join(remarks.split()),
        2,
    )


def _mean_cells(means: pd.DataFrame, built_in: bool) -> Iterator[tuple[str, str]]:
    if not built_in:
        for row in sorted(means.itertuples(), key=lambda row: label_order(row.parameter)):
            yield row.parameter, apa.decimal(row.mean) + LOOSE * bool(row.not_unique)
        return
    groups: dict[tuple[str, str, str], list[Any]] = {}
    for row in sorted(means.itertuples(), key=lambda row: label_order(row.symbol)):
        stem = series[1] if (series := SERIES.fullmatch(row.symbol)) else row.symbol
        groups.setdefault((stem, row.strength, row.condition), []).append(row)

    def place(key: tuple[str, str, str]) -> Any:
        rank = PAPER_ORDER.index(key[0]) if key[0] in PAPER_ORDER else len(PAPER_ORDER)
        return rank, *map(label_order, key)

    for stem, *labels in sorted(groups, key=place):
        unbounded = stem.startswith(("mu", "sigma", "c", "lambda"))
        values = [
            (apa.decimal if unbounded else apa.fraction)(row.mean) + LOOSE * bool(row.not_unique)
            for row in groups[stem, labels[0], labels[1]]
        ]
        yield (
            with_labels(symbol_name(stem), *labels),
            f"{{{', '.join(values)}}}" if values[1:] else values[0],
        )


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
            model_name(fit.model),
            apa.decimal(fit.g2),
            str(fit.df),
            apa.decimal(fit.critical_value),
        ]
        for fit in aggregate.itertuples()
    ]
    explanation = "The critical value makes α equal to β for a small effect (ω = 0.1)."
    header = ["Model", "G²", "df", "Critical"]
    return by_session("Fits to the aggregate data", header, rows, f"{explanation} {note}")
