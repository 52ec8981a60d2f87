from recmem.analyses.comparison.paper_tables import comparison_table, nested_table
from recmem.analyses.fits.table1 import table1
from recmem.presentation.markup import write_markup
from recmem.workflow.job import Job, run
from recmem.workflow.tables import read_tables


def main(job: Job) -> None:
    tables, settings, note = read_tables(job), job.settings, job.settings["note"]
    fits = tables["goodness_of_fit"], tables["mean_parameters"]
    write_markup(table1(*fits, settings["models"], settings["families"], note), job.output.table1)
    write_markup(nested_table(tables["nested_summary"], note), job.output.table_nested)
    write_markup(comparison_table(tables["comparisons"], note), job.output.table_comparisons)


run(main)
