from recmem.models.lineup import Lineup
from recmem.simulation.cross_fit import cross_fit
from recmem.simulation.replicates import Replicates
from recmem.workflow.job import Job, run
from recmem.workflow.store import hand_on, stored, stored_datasets


def main(job: Job) -> None:
    lineup, replicates = Lineup.from_json(stored(job.input.models)), Replicates(**job.settings)
    sessions = stored_datasets([job.input.counts])
    hand_on((cross_fit(lineup, data, replicates) for data in sessions), job.output.samples)


run(main)
