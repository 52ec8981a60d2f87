from recmem.network.report.results import Results
from recmem.network.report.sections import TITLE, network_sections
from recmem.network.settings import NetworkSettings
from recmem.presentation.page import provenance, write_page
from recmem.tidy import read_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    results = Results(
        {path.stem: read_csv(path) for path in job.input.tables},
        {path.stem: path for path in job.input.figures if path.suffix == ".png"},
        NetworkSettings(**job.settings["network"]),
        job.settings["paper"],
    )
    sections = [*network_sections(results), provenance(job.settings["seed"])]
    write_page(job.output.page, TITLE, sections)


run(main)
