from recmem.presentation.style import saved_figure
from recmem.rt.figure import draw_rt_by_state
from recmem.tidy import read_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    with saved_figure(job.output.figure, job.settings["note"]) as figure:
        draw_rt_by_state(figure, read_csv(job.input.states))


run(main)
