from recmem.network.base import Base
from recmem.network.items import Items
from recmem.network.items_figure import draw_examples
from recmem.presentation.style import saved_figure
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    bases = [Base.load(path) for path in job.input.bases]
    with saved_figure(job.output.figure) as figure:
        draw_examples(figure, bases, Items.load(job.input.lists).shape)


run(main)
