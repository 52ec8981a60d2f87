from recmem.network import figures as network
from recmem.presentation.style import saved_figure
from recmem.tidy import read_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    with saved_figure(job.output.figure) as figure:
        getattr(network, job.settings["draw"])(figure, *map(read_csv, job.input.tables))


run(main)
