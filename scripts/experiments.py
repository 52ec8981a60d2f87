from recmem.analyses.planning.experiments import run_experiments
from recmem.models.lineup import Lineup
from recmem.simulation.designs import Cell
from recmem.simulation.replicates import Replicates
from recmem.workflow.job import Job, run
from recmem.workflow.store import hand_on, stored, stored_datasets


def main(job: Job) -> None:
    samples = run_experiments(
        Lineup.from_json(stored(job.input.models)),
        stored_datasets([job.input.pilot]),
        job.settings["parameters"],
        Cell(**job.settings["cell"]),
        job.settings["participants"],
        Replicates(**job.settings["experiments"]),
    )
    hand_on([samples], job.output.samples)


run(main)
