from recmem.analyses.report.page import EXAMPLE, NO_RT, study_sections
from recmem.presentation.page import provenance, write_page
from recmem.presentation.results import Results
from recmem.rt.section import rt_section
from recmem.workflow.job import Job, run
from recmem.workflow.tables import read_tables


def main(job: Job) -> None:
    settings, inputs = job.settings, vars(job.input)
    figures = {
        name.removesuffix("_png"): path for name, path in inputs.items() if path.suffix == ".png"
    }
    tables = read_tables(job, but=("trials", "rt_trials", "predictions"))
    results = Results(
        tables, figures, *(settings[k] for k in ("models", "families", "task", "note"))
    )
    rt = rt_section(job.input, settings["rt"], results.note) if "rt_means" in inputs else NO_RT
    sections = [*study_sections(results, rt), provenance(settings["seed"])]
    banner = f"{results.note} {EXAMPLE}" if settings["example"] else results.note
    write_page(job.output.page, f"Recognition memory: {settings['name']}", sections, banner)


run(main)
