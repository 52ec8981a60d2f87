from recmem.fitting.describe import with_intervals
from recmem.models.lineup import Lineup
from recmem.workflow.job import Job, run
from recmem.workflow.store import hand_on, handed_on, stored


def main(job: Job) -> None:
    lineup = Lineup.from_json(stored(job.input.models))
    hand_on(with_intervals(lineup, handed_on([job.input.fits])), job.output.fits)


run(main)
