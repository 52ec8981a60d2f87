"""Declares the steps of a study's report."""

from recmem.steps import costs
from recmem.steps.declaration import FIGURE_MB, Arguments, Declaration, Step
from recmem.steps.loaded_study import LoadedStudy
from recmem.steps.references import Code


def _contents(study: LoadedStudy) -> Arguments:
    chosen = [analysis for analysis in study.declarations if not study.omits(analysis)]
    return {
        "leads": [Code(name) for analysis in chosen for name in analysis.leads],
        "sections": [Code(name) for analysis in chosen for name in analysis.sections],
        "methods": [Code(name) for analysis in chosen for name in analysis.methods],
        "name": study.name,
        "seed": study.seed,
        "example": bool(study.settings.example),
        "lineup": study.lineup,
        "settings": {a.name: getattr(study.settings, a.name) for a in chosen if a.settings},
        "task": study.index.task,
        "note": study.note,
    }


ANALYSIS = Declaration(
    "report",
    "Report",
    needs_data=False,
    steps=(
        Step(
            "study_report",
            "recmem.analyses.report.page:study_report",
            ("report.html",),
            "The study on one page: the answer, every table and figure, and Methods to paste.",
            wants=("tables/*", "figures/*", "work/report/*"),
            arguments=_contents,
            cost=lambda study: costs.pooled(study, FIGURE_MB),
        ),
    ),
)
