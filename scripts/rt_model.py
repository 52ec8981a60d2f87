from recmem.rt.bootstrap import save_nulls
from recmem.rt.effects import mixed_analysis
from recmem.tidy import read_csv, write_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    analysis = mixed_analysis(read_csv(job.input.trials), job.settings["trimmed_fit"])
    write_csv(analysis.effects, job.output.tests)
    write_csv(analysis.random, job.output.random, job.settings["simulated"])
    write_csv(analysis.summary, job.output.summary, job.settings["simulated"])
    save_nulls(analysis.nulls, job.output.nulls)


run(main)
