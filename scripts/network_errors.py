import numpy as np
import pandas as pd

from recmem.network.error_tables import curve_rows, error_tests, final_errors, mean_curves
from recmem.tidy import write_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    curves = pd.concat(curve_rows(**np.load(path)) for path in job.input.shards)
    errors = final_errors(curves)
    write_csv(errors, job.output.errors)
    write_csv(error_tests(errors), job.output.tests)
    write_csv(mean_curves(curves), job.output.curves)


run(main)
