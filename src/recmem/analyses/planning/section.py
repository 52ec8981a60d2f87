"""Writes the report's section on planning an experiment."""

from typing import Any

import pandas as pd

from recmem.presentation import apa
from recmem.presentation.blocks import Block, Section, Table
from recmem.presentation.results import Results
from recmem.presentation.retries import retries_sentence
from recmem.presentation.shown import MOST_ACROSS, not_shown
from recmem.presentation.terms import MEASURES, design_name, model_name


def planning_section(results: Results) -> Section:
    designs, rates = results.tables["planning_designs"], results.tables["planning"]
    asked = designs.iloc[0]
    goal = (
        f"{MEASURES[asked.measure]} of {apa.percent(asked.target)} by {asked.criterion.upper()}, "
        "whichever model is true"
    )
    best = (
        designs[designs.smallest] if designs.smallest.any() else designs.nlargest(1, "lower")
    ).iloc[0]
    details = design_name(best.new_share, best.scale)
    described = (
        f"has {best.participants} participants and {best.trials} trials per "
        f"tree{f' ({details})' if details else ''}. Under its least favourable model, "
        f"{model_name(best.generator)}, it reaches {apa.percent(best.rate, 1)}, 95% Monte Carlo "
        f"interval [{apa.percent(best.lower, 1)}, {apa.percent(best.upper, 1)}]."
    )
    opening = (
        f"The smallest design that reaches {goal},"
        if best.smallest
        else f"No design in the grid is sure to reach {goal}. The best"
    )
    rows = [
        [
            design_name(d.new_share, d.scale) or "as given",
            *(f"{count:,}" for count in (d.trials, d.participants, d.total_trials)),
            f"{apa.fraction(d.rate)} [{apa.fraction(d.lower)}, {apa.fraction(d.upper)}]",
            "smallest" if d.smallest else "yes" if d.reaches else "no",
        ]
        for d in designs.itertuples()
    ]
    header = [
        "Design",
        "Trials per tree",
        "Participants",
        "Trials in all",
        f"{MEASURES[asked.measure].capitalize()} [95% interval]",
        "Reaches target",
    ]
    note = (
        "Each rate is under the least favourable model, and a design counts only if its whole "
        "interval reaches the target. Power is the chance that a Wilcoxon test favours the true "
        "model over each rival. All rates come from simulated experiments."
    )
    caption = "Simulated experiments: the rate in each design, with its 95% Monte Carlo interval."
    caption += not_shown(rates, "new_share", "scale", things="kinds of design")
    caption += not_shown(rates, "generator", most=MOST_ACROSS, things="true models")
    failures = retries_sentence(
        *rates.drop_duplicates(["trials", "new_share", "scale"])[["retried", "failed"]].sum()
    )
    blocks: list[Block] = [
        f"{opening} {described} {failures}",
        Table("Designs, smallest first", header, rows, note),
    ]
    return Section(
        "Planning an experiment",
        [
            *blocks,
            results.picture("planning", caption),
            _precision_table(results.tables["planning_parameters"], best),
        ],
    )


def _precision_table(errors: pd.DataFrame, design: Any) -> Table:
    for key in ("trials", "new_share", "scale"):
        errors = errors[(errors[key] == design[key]) | errors[key].isna()]
    rows = [
        [
            model_name(e["model"]),
            e["parameter"],
            *(
                f"{apa.decimal(e[k], 3)} [{apa.decimal(e[f'{k}_lower'], 3)}, "
                f"{apa.decimal(e[f'{k}_upper'], 3)}]"
                for k in ("bias", "rmse")
            ),
            apa.decimal(e["median_absolute_error"], 3),
        ]
        for e in errors.to_dict("records")
    ]
    header = [
        "Model",
        "Parameter",
        "Bias [95% interval]",
        "RMSE [95% interval]",
        "Median absolute error",
    ]
    return Table(
        "Parameter recovery for one simulated participant in that design",
        header,
        rows,
        text_columns=2,
    )
