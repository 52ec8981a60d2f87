from recmem.analyses.aggregate.tables import aggregate_table
from recmem.data.aggregate import aggregated
from recmem.fitting.describe import fit_records
from recmem.fitting.tables import fits_table, predictions_table
from recmem.models.lineup import Lineup
from recmem.workflow.job import Job, run
from recmem.workflow.store import stored, stored_datasets
from recmem.workflow.tables import write_tables


def main(job: Job) -> None:
    lineup = Lineup.from_json(stored(job.input.models))
    records = fit_records(lineup, aggregated(stored_datasets(job.input.counts)))
    named = [record for record in records if record.model in lineup.names]
    tables = {
        "aggregate": aggregate_table(fits_table(records)),
        "aggregate_predictions": predictions_table(named).drop(columns="participant"),
    }
    write_tables(job, tables)


run(main)
