"""One page to read: a study's report, with the verdict first."""

from recmem.analyses.bootstrap.section import bootstrap_section
from recmem.analyses.comparison.section import comparison_section, nested_section
from recmem.analyses.comparison.verdict import verdict_section
from recmem.analyses.fits.section import fits_section
from recmem.analyses.inputs.section import cautions_section
from recmem.analyses.mimicry.section import mimicry_section
from recmem.analyses.planning.section import planning_section
from recmem.analyses.recovery.section import recovery_section
from recmem.presentation.blocks import Section
from recmem.presentation.results import Results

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
