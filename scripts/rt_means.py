import json

from recmem.rt.means import describe
from recmem.tidy import read_csv, write_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    description = describe(read_csv(job.input.trials))
    for name in ("means", "states", "anova"):
        write_csv(getattr(description, name), getattr(job.output, name), job.settings["simulated"])
    job.output.remarks.write_text(json.dumps(description.remarks), encoding="utf-8")


run(main)
