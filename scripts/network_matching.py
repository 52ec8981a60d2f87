import pandas as pd

from recmem.network.base import Base
from recmem.network.matching import matching_tests
from recmem.network.settings import NetworkSettings
from recmem.tidy import write_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    gammas = NetworkSettings(**job.settings["network"]).matching.gammas
    rows = [row for path in job.input.bases for row in matching_tests(Base.load(path), gammas)]
    write_csv(pd.DataFrame(rows), job.output.table)


run(main)
