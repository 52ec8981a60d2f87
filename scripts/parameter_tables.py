from recmem.fitting.tables import mean_parameters, parameters_table
from recmem.workflow.job import Job, run
from recmem.workflow.store import handed_on
from recmem.workflow.tables import write_tables


def main(job: Job) -> None:
    parameters = parameters_table(handed_on(job.input.fits))
    write_tables(job, {"parameters": parameters, "mean_parameters": mean_parameters(parameters)})


run(main)
