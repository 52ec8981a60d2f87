from collections.abc import Callable
from functools import partial

from recmem.analyses.aggregate.figure import draw_rocs
from recmem.analyses.bootstrap.figure import draw_bootstrap
from recmem.analyses.fits.diagrams import draw_models
from recmem.analyses.fits.ratings_figure import draw_ratings
from recmem.analyses.mimicry.figure import draw_mimicry
from recmem.analyses.planning.figure import draw_planning
from recmem.analyses.recovery.figure import draw_recovery
from recmem.presentation.style import saved_figure
from recmem.workflow.job import Job, run
from recmem.workflow.tables import read_tables


def main(job: Job) -> None:
    models, families, task = (job.settings[key] for key in ("models", "families", "task"))
    diagram = partial(draw_models, models=models, families=families, task=task)
    draw: dict[str, Callable[..., None]] = {
        "figure1_models": diagram,
        "figure3_models": diagram,
        "figure4_ratings": partial(draw_ratings, models=models),
        "figure5_rocs": partial(draw_rocs, models=models),
        "figure6_mimicry": draw_mimicry,
        "recovery": draw_recovery,
        "bootstrap": draw_bootstrap,
        "planning": draw_planning,
    }
    with saved_figure(job.output.figure, job.settings["note"]) as figure:
        draw[job.settings["figure"]](figure, **read_tables(job))


run(main)
