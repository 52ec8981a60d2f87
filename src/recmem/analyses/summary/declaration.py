"""Declares the steps across studies. They write to results/ itself."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import ClassVar

from recmem.steps.declaration import FIGURE_MB, Arguments, Cost, Declaration, Step, tables
from recmem.steps.graph import Graph
from recmem.steps.loaded_study import LoadedStudy
from recmem.steps.references import Code

READ = tables("fits", "roc", "population", "verdict", "nested_summary", "simulated_summary")


@dataclass(frozen=True)
class AllStudies:
    graphs: dict[str, Graph]
    stopped: list[str]  # the studies that cannot run
    network: bool
    name: ClassVar[str] = ".summary"  # of its logs; no study can be called so
    folder: ClassVar[str] = "results"
    note: ClassVar[str] = ""

    def omits(self, _: object) -> str:
        return ""


def _is_simulated(study: LoadedStudy) -> bool:
    """A name that says so counts too, unless the study file says otherwise."""
    own = study.settings
    names = f"{study.name} {PurePath(own.trials or own.counts or '').name}".casefold()
    return bool(study.note) or ("simulated" in names and "simulated" not in own.model_fields_set)


def _studies(everything: AllStudies) -> Arguments:
    def facts(graph: Graph) -> Arguments:
        study = graph.owner
        return {
            "tables": graph.found(READ),
            "lineup": study.lineup.only(study.lineup.names),
            "task": study.index.task,
            "simulated": _is_simulated(study),
        }

    return {"studies": {name: facts(graph) for name, graph in everything.graphs.items()}}


def _unless_several(everything: AllStudies) -> str:
    with_data = [graph for graph in everything.graphs.values() if graph.owner.settings.has_data]
    return "" if len(with_data) > 1 else "there are not several studies"


SUMMARY = Declaration(
    "summary",
    "Across studies",
    (
        Step(
            "summary_studies",
            "recmem.analyses.summary.studies:studies_table",
            ("studies.csv",),
            arguments=_studies,
            cost=lambda everything: Cost(0.2 * len(everything.graphs), 1000),
        ),
        Step(
            "summary_pooled",
            "recmem.analyses.summary.pooled:pooled_table",
            ("pooled.csv",),
            needs=("studies",),
            unless=_unless_several,
        ),
        Step(
            "summary_forest",
            "recmem.presentation.style:rendered",
            ("forest.png", "forest.pdf"),
            needs=("pooled",),
            arguments=lambda _: {"draw": Code("recmem.analyses.summary.figure:draw_forest")},
            cost=lambda _: Cost(2, FIGURE_MB),
        ),
        Step(
            "summary_index",
            "recmem.analyses.summary.page:index_page",
            ("index.html",),
            wants=("*.csv", "*.png"),
            arguments=lambda own: {"stopped": own.stopped, "network": own.network},
        ),
    ),
)
