"""Writes the report's section on the parametric bootstrap."""

from recmem.presentation import apa
from recmem.presentation.blocks import Section
from recmem.presentation.results import Results
from recmem.presentation.retries import retries_sentence
from recmem.presentation.tables import by_session
from recmem.presentation.terms import model_name, ties_name


def bootstrap_section(results: Results) -> Section:
    summary = results.tables["bootstrap_summary"]
    retries = summary.groupby("session")[["retried", "failed"]].max().sum()
    ties = {
        (t.session, t.restricted, t.general): ties_name(t.ties, bool(results.families[t.general]))
        for t in results.tables["nested_summary"].itertuples()
    }
    rows = [
        [
            test.session,
            model_name(test.model),
            model_name(test.general) or "the data",
            ties.get((test.session, test.model, test.general), ""),
            apa.decimal(test.statistic),
            f"{test.df:,}",
            apa.p_cell(test.p),
            apa.p_cell(test.p_bootstrap, test.samples),
            *map(apa.percent, (test.rejected_share, test.rejected_share_bootstrap)),
        ]
        for test in summary.itertuples()
    ]
    header = [
        "Model",
        "Against",
        "Ties",
        "Summed G²",
        "df",
        "p, χ²",
        "p, bootstrap",
        "Rejected, χ²",
        "Rejected, bootstrap",
    ]
    note = (
        f"Each fit generated {summary.samples.max():,} samples. {retries_sentence(*retries)} "
        "Rejected is the share of participants. Percentile intervals for the parameters are in "
        f"bootstrap_parameters.csv. {results.note}"
    )
    caption = "Each participant's bootstrap p against the asymptotic p. Dotted lines mark .05."
    return Section(
        "Parametric bootstrap",
        [
            by_session("Asymptotic and bootstrap tests", header, rows, note, 3),
            results.picture("bootstrap", caption),
        ],
        "Tests against samples from each participant's own fit",
    )
