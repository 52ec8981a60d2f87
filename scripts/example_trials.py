from recmem.simulation.example import example_trials
from recmem.workflow.job import Job, run
from recmem.workflow.tables import write_tables


def main(job: Job) -> None:
    trials = example_trials(job.settings["seed"], job.settings["participants"])
    write_tables(job, {"trials": trials})


run(main)
