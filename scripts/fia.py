from recmem.analyses.fia.penalty import fia_table
from recmem.models.lineup import Lineup
from recmem.tidy import read_csv
from recmem.workflow.job import Job, run
from recmem.workflow.store import stored, stored_datasets
from recmem.workflow.tables import write_tables


def main(job: Job) -> None:
    lineup, datasets = Lineup.from_json(stored(job.input.models)), stored_datasets(job.input.counts)
    write_tables(job, {"fia": fia_table(read_csv(job.input.fits), lineup, datasets)})


run(main)
