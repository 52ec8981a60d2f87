from recmem.analyses.recovery.tables import recovery_tables
from recmem.tidy import read_csv
from recmem.workflow.job import Job, run
from recmem.workflow.store import handed_on
from recmem.workflow.tables import write_tables


def main(job: Job) -> None:
    samples, fits = handed_on(job.input.shards), read_csv(job.input.fits)
    write_tables(job, recovery_tables(samples, fits, job.settings["models"]))


run(main)
