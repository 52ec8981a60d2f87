import json

from recmem.rt.bootstrap import bootstrap, load_nulls
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    nulls, settings = load_nulls(job.input.nulls), job.settings
    samples = range(settings["first"], settings["last"] + 1)
    rows = list(bootstrap(nulls, samples, settings["seed"], settings["study"])) if nulls else []
    job.output.samples.write_text(json.dumps(rows), encoding="utf-8")


run(main)
