import pandas as pd

from recmem.analyses.inputs.column_order import column_order_table
from recmem.analyses.inputs.equations import write_equations
from recmem.models.lineup import Lineup
from recmem.workflow.job import Job, run
from recmem.workflow.store import stored, stored_datasets
from recmem.workflow.tables import write_tables


def main(job: Job) -> None:
    lineup, datasets = Lineup.from_json(stored(job.input.models)), stored_datasets(job.input.counts)
    write_equations(job.output.equations, lineup, datasets, job.settings["simulated"])
    write_tables(job, {"exclusions": pd.DataFrame(stored(job.input.exclusions))})
    write_tables(job, {"column_order": column_order_table(lineup, datasets)})


run(main)
