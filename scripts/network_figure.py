from recmem.plots import network
from recmem.plots.style import saved_figure
from recmem.tidy import read_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    with saved_figure(job.output.figure) as figure:
        getattr(network, job.settings["draw"])(figure, *map(read_csv, job.input.tables))


run(main)
