"""Declares the steps of the parametric bootstrap."""

from recmem.analyses.bootstrap.settings import BootstrapSettings
from recmem.steps import costs
from recmem.steps.cutting import Simulation, simulation_step
from recmem.steps.declaration import Cost, Declaration, Step, figure, tables
from recmem.steps.loaded_study import LoadedStudy


def _plan(study: LoadedStudy) -> Simulation:
    own, lineup = study.settings.bootstrap, study.lineup
    return Simulation(lineup, own.samples, own.shard_size, 2 * len(lineup.recipes))


def _merging(study: LoadedStudy) -> Cost:
    estimates = len(study.lineup.named) * study.index.size.parameters
    return costs.merging(study, _plan(study).replicates * estimates * 150)


ANALYSIS = Declaration(
    "bootstrap",
    "Bootstrap",
    settings=BootstrapSettings,
    default="off",
    sections=("recmem.analyses.bootstrap.section:bootstrap_section",),
    methods=("recmem.analyses.bootstrap.outline:bootstrap_method",),
    steps=(
        simulation_step(
            "bootstrap", "recmem.analyses.bootstrap.samples:parametric_bootstrap", _plan
        ),
        Step(
            "bootstrap_tables",
            "recmem.analyses.bootstrap.tables:bootstrap_tables",
            tables("bootstrap_tests", "bootstrap_summary", "bootstrap_parameters"),
            "Bootstrap p values beside the asymptotic ones, by participant (bootstrap_tests) and "
            "summed (bootstrap_summary), and percentile intervals (bootstrap_parameters).",
            needs=("blocks=bootstrap_samples", "fits", "nested_tests", "parameters"),
            cost=_merging,
        ),
        figure(
            "bootstrap",
            "recmem.analyses.bootstrap.figure:draw_bootstrap",
            "Each participant's bootstrap p against the asymptotic p.",
            needs=("bootstrap_tests",),
        ),
    ),
)
