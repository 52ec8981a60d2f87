from recmem.analyses.comparison.tables import comparison_tables
from recmem.models.lineup import Lineup
from recmem.workflow.job import Job, run
from recmem.workflow.store import stored
from recmem.workflow.tables import read_tables, write_tables


def main(job: Job) -> None:
    lineup = Lineup.from_json(stored(job.input.models))
    write_tables(job, comparison_tables(lineup, **read_tables(job)))


run(main)
