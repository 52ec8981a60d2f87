"""Declares the steps of normalised maximum likelihood."""

from recmem.analyses.nml.settings import NmlSettings
from recmem.steps import costs
from recmem.steps.declaration import ENGINE_MB, Arguments, Cost, Declaration, Step, tables
from recmem.steps.loaded_study import LoadedStudy


def _shards(study: LoadedStudy) -> dict[str, tuple[Arguments, float]]:
    """Each one's arguments and seconds."""
    return {
        f"{name}_{shard}": ({"cases": cases, "shard": shard}, seconds)
        for name, (cases, seconds) in study.prepared["nml"].items()
        for shard in range(1, 1 + (1 if cases.exact else study.settings.nml.shards))
    }


ANALYSIS = Declaration(
    "nml",
    "Flexibility",
    settings=NmlSettings,
    default="off",
    check=lambda study: study.check_models("nml.models", study.nml.models),
    prepare="recmem.analyses.nml.prepare:prepare_cases",
    sections=("recmem.analyses.nml.section:nml_section",),
    methods=("recmem.analyses.nml.outline:nml_method",),
    steps=(
        Step(
            "nml",
            "recmem.analyses.nml.shards:nml_shard",
            ("work/nml_estimates/{part}.msgpack",),
            arguments=lambda study: {"seed": study.seed},
            parts=lambda study: {part: own for part, (own, _) in _shards(study).items()},
            cost=lambda s: Cost(sum(seconds for _, seconds in _shards(s).values()), ENGINE_MB),
        ),
        Step(
            "nml_tables",
            "recmem.analyses.nml.tables:nml_tables",
            (*tables("nml", "nml_summary"), "work/criteria/nml_scores.msgpack"),
            "Normalised maximum likelihood: G² / 2 plus a penalty for flexibility, by participant "
            "(nml) and by session (nml_summary). Lower is better.",
            needs=("fits", "estimates=nml_estimates"),
            arguments=lambda study: {
                "lineup": study.settings.nml.lineup(study.lineup),
                "datasets": study.datasets,
            },
            cost=costs.pooled,
        ),
    ),
)
