"""What the report says of the simulation's repeats over new items."""

import pandas as pd

from recmem.network.labels import MATERIAL_NAMES
from recmem.network.report.results import Results
from recmem.presentation import apa
from recmem.presentation.blocks import Picture, Section, Table


def interval(test: pd.Series) -> str:
    return f"[{apa.decimal(test.lower, 4)}, {apa.decimal(test.upper, 4)}]"


def sets_section(results: Results) -> Section:
    rows = [
        [
            MATERIAL_NAMES[test.material],
            f"{test.favouring_targets} of {test.sets}",
            apa.decimal(test.advantage, 4),
            apa.decimal(test.sd, 4),
            interval(test),
            apa.decimal(test.t),
            str(test.df),
            apa.p_cell(test.p),
        ]
        for _, test in results.tables["stimulus_set_tests"].iterrows()
    ]
    table = Table(
        "The advantage of targets (control minus target RMS error) across sets of items",
        ["Training material", "Sets that favour targets", "Mean", "SD", "95% CI", "t", "df", "p"],
        rows,
        "Each set has new walks, lists, NET1s, bases and NET2s, and gives one value: the mean of "
        "its two bases. The interval and the two-sided t test are across sets. The rest of this "
        "report describes set 1; stimulus_sets.csv has each set's seed and F test.",
    )
    caption = (
        "The advantage of targets in each set of items, and its mean with a 95% confidence "
        "interval. Above zero NET2 does better on the targets. Each panel has its own scale."
    )
    return Section(
        "Across sets of items", [Picture(caption, results.figures["stimulus_sets"]), table]
    )
