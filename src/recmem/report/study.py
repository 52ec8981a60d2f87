"""One page to read: a study's report, with the verdict first."""

from recmem.report.blocks import Section
from recmem.report.context import Results
from recmem.report.fits import cautions_section, comparison_section, fits_section, nested_section
from recmem.report.simulations import (
    bootstrap_section,
    mimicry_section,
    planning_section,
    recovery_section,
)
from recmem.report.verdict import verdict_section

EXAMPLE = (
    "These trials are simulated from the 2HTM, around the means in Table 1 of Kellen, Singmann, "
    "Vogt and Klauer. The report shows the method; it is no replication of their findings."
)
NO_RT = Section("Response times", ["Left out: the study's data have no response times."])
OPTIONAL = {
    "recovery_summary": recovery_section,
    "bootstrap_summary": bootstrap_section,
    "planning": planning_section,
}


def study_sections(results: Results, response_times: Section) -> list[Section]:
    optional = [section(results) for table, section in OPTIONAL.items() if table in results.tables]
    if "fits" not in results.tables:
        return optional
    core = (verdict_section, fits_section, nested_section, comparison_section, mimicry_section)
    return [
        *(section(results) for section in core),
        response_times,
        *optional,
        cautions_section(results),
    ]
