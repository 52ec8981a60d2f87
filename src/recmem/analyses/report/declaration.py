"""Declares the steps of a study's report."""

from recmem.steps import costs
from recmem.steps.declaration import FIGURE_MB, Arguments, Declaration, Step
from recmem.steps.loaded_study import LoadedStudy
from recmem.steps.references import Code


def _contents(study: LoadedStudy) -> Arguments:
    chosen = [analysis for analysis in study.declarations if not study.omits(analysis)]
    sections = [s for a in chosen for s in a.leads] + [s for a in chosen for s in a.sections]
    return {
        "sections": list(map(Code, sections)),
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
            "The study on one page: the verdict, then each table and figure in context.",
            wants=("tables/*", "figures/*", "work/report/*"),
            arguments=_contents,
            cost=lambda study: costs.pooled(study, FIGURE_MB),
        ),
    ),
)
