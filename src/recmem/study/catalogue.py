"""Lists the analyses of a study, in the order of the report."""

from importlib import import_module

from recmem.steps.declaration import Declaration

FOLDERS = (
    "analyses.inputs",
    "analyses.roc",
    "analyses.effects",
    "analyses.fits",
    "analyses.population",
    "analyses.verdict",
    "analyses.comparison",
    "analyses.fia",
    "analyses.aggregate",
    "analyses.nml",
    "analyses.mimicry",
    "rt",
    "analyses.recovery",
    "analyses.bootstrap",
    "analyses.power",
    "analyses.planning",
    "analyses.report",
)
ANALYSES: tuple[Declaration, ...] = tuple(
    import_module(f"recmem.{folder}.declaration").ANALYSIS for folder in FOLDERS
)
