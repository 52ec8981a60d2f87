from recmem.analyses.bootstrap.tables import bootstrap_tables
from recmem.workflow.job import Job, run
from recmem.workflow.store import handed_on
from recmem.workflow.tables import read_tables, write_tables


def main(job: Job) -> None:
    write_tables(job, bootstrap_tables(handed_on(job.input.shards), **read_tables(job)))


run(main)
