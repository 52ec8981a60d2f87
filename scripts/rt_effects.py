import json

import pandas as pd

from recmem.rt.significance import SAMPLE_COLUMNS, with_bootstrap
from recmem.tidy import read_csv, write_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    rows = [row for shard in job.input.shards for row in json.loads(shard.read_bytes())]
    samples = pd.DataFrame(rows, columns=SAMPLE_COLUMNS)
    effects = with_bootstrap(read_csv(job.input.tests), samples)
    write_csv(effects, job.output.effects, job.settings["simulated"])
    write_csv(samples, job.output.samples, job.settings["simulated"])


run(main)
