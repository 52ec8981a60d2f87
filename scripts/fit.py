from recmem.fitting.describe import fit_records
from recmem.models.lineup import Lineup
from recmem.workflow.job import Job, run
from recmem.workflow.store import hand_on, stored, stored_datasets


def main(job: Job) -> None:
    lineup = Lineup.from_json(stored(job.input.models))
    hand_on(fit_records(lineup, stored_datasets(job.input.counts)), job.output.fits)


run(main)
