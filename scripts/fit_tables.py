from recmem.fitting.tables import fits_table, nested_table, predictions_table
from recmem.workflow.job import Job, run
from recmem.workflow.store import handed_on
from recmem.workflow.tables import write_tables


def main(job: Job) -> None:
    records = handed_on(job.input.fits)
    named = [record for record in records if record.model in job.settings["models"]]
    tables = {
        "fits": fits_table(records),
        "nested_tests": nested_table(records),
        "predictions": predictions_table(named),
    }
    write_tables(job, tables)


run(main)
