"""The figures of the optional analyses: model recovery, the bootstrap and the planner."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from recmem.comparison.choice import ALPHA
from recmem.plots.panels import legend_below, panels, title
from recmem.plots.style import GREY, colour, marker
from recmem.report import apa
from recmem.report.terms import MEASURES, design_name, model_name, session_title


def draw_recovery(figure: Figure, recovery_summary: pd.DataFrame) -> None:
    matrices = recovery_summary.groupby(["session", "criterion", "level"], sort=False)
    models = list(recovery_summary.generator.unique())
    columns = 4 if len(models) < 3 else 2
    grid = panels(figure, len(matrices) // columns, columns, 2.0 if columns == 4 else 2.7)
    for axes, ((session, criterion, level), rows) in zip(grid.flat, matrices, strict=True):
        rates = rows.rate.to_numpy().reshape(len(models), -1)
        axes.imshow(rates, cmap="Blues", vmin=0, vmax=1)
        for place, rate in enumerate(rates.flat):
            row, column = divmod(place, len(models))
            axes.text(
                column,
                row,
                apa.fraction(rate),
                ha="center",
                va="center",
                size=7,
                color="white" if rate > 0.55 else "black",
            )
        names = list(map(model_name, models))
        axes.set_xticks(range(len(models)), names, rotation=30, ha="right")
        axes.set_yticks(range(len(models)), names)
        axes.set(xlabel="Chosen model", ylabel="Generating model")
        title(
            axes, "\n".join(filter(None, [f"{criterion.upper()}, {level}", session_title(session)]))
        )


def draw_bootstrap(figure: Figure, bootstrap_tests: pd.DataFrame) -> None:
    tests = bootstrap_tests.dropna(subset="p")
    kinds = {
        "Goodness of fit": tests[tests.general == ""],
        "Nested tests": tests[tests.general != ""],
    }
    kinds = {name: rows for name, rows in kinds.items() if len(rows)} or {
        "No test has a χ² p value": tests
    }
    for axes, (name, rows) in zip(
        panels(figure, 1, len(kinds), 3.6).flat, kinds.items(), strict=True
    ):
        lines, labels = [], []
        for place, (pair, own) in enumerate(rows.groupby(["model", "general"], sort=False)):
            lines += axes.plot(
                own.p,
                own.p_bootstrap,
                marker(place),
                color=colour(place),
                mfc="none",
                mew=0.7,
                clip_on=False,
            )
            labels.append(" in ".join(map(model_name, filter(None, pair))))
        axes.plot([0, 1], [0, 1], color=GREY, lw=0.5)
        axes.plot([ALPHA, ALPHA], [0, 1], [0, 1], [ALPHA, ALPHA], color=GREY, lw=0.5, ls=":")
        axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Asymptotic p", ylabel="Bootstrap p")
        axes.legend(
            lines,
            [f" {label}" for label in labels],
            loc="upper center",
            bbox_to_anchor=(0.5, -0.16),
            ncols=2,
            columnspacing=0.5,
            handletextpad=0,
        )
        title(axes, name)


def draw_planning(figure: Figure, planning: pd.DataFrame, planning_designs: pd.DataFrame) -> None:
    asked = planning_designs.iloc[0]
    rates = planning[(planning.measure == asked.measure) & (planning.criterion == asked.criterion)]
    rows = rates.groupby(["new_share", "scale"], sort=False, dropna=False)
    generators, sizes = list(rates.generator.unique()), sorted(rates.participants.unique())
    grid = panels(figure, len(rows), len(generators), 2.2, sharey=True)
    for panel_row, ((share, scale), own) in zip(grid, rows, strict=True):
        for axes, generator in zip(panel_row, generators, strict=True):
            for place, size in enumerate(sizes):
                line = own[(own.generator == generator) & (own.participants == size)].sort_values(
                    "trials"
                )
                margins = [
                    (line.rate - line.lower).clip(lower=0),
                    (line.upper - line.rate).clip(lower=0),
                ]
                axes.errorbar(
                    line.trials,
                    line.rate,
                    margins,
                    marker=marker(place),
                    color=colour(place),
                    elinewidth=0.6,
                    capsize=1.5,
                )
            axes.axhline(asked.target, color=GREY, lw=0.7, ls=":")
            axes.set(xticks=own.trials.unique(), ylim=(0, 1.03), xlabel="Trials per tree")
            title(axes, f"{model_name(generator)} true", design_name(share, scale))
        panel_row[0].set_ylabel(
            f"{MEASURES[asked.measure].capitalize()} ({asked.criterion.upper()})"
        )
    entries: dict[str, Any] = {
        f"{size} participants": Line2D([], [], marker=marker(place), color=colour(place))
        for place, size in enumerate(sizes)
    }
    legend_below(figure, entries | {"Target": Line2D([], [], color=GREY, ls=":")}, 5)
