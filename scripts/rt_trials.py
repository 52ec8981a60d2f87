import pandas as pd

from recmem.rt.states import rt_trials
from recmem.workflow.job import Job, run
from recmem.workflow.store import handed_on
from recmem.workflow.tables import write_tables


def main(job: Job) -> None:
    fits = [r for r in handed_on(job.input.fits) if r.model == job.settings["model"]]
    trials = rt_trials(pd.read_pickle(job.input.trials), fits, job.settings["range"])
    write_tables(job, {"rt_trials": trials})


run(main)
