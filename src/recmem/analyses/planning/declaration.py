"""Declares the steps of planning an experiment."""

from typing import Any

from recmem.analyses.planning.settings import PlanningSettings
from recmem.steps import costs
from recmem.steps.cutting import by_replicates
from recmem.steps.declaration import ENGINE_MB, Arguments, Cost, Declaration, Step, figure, tables
from recmem.steps.loaded_study import LoadedStudy, Size


def _check(study: Any) -> None:
    own = study.planning
    study.check_models("planning", [*own.parameters, *own.spread, *own.difference])
    study.check_models("planning", own.models, least=1 if own.goal == "difference" else 2)


def _arguments(study: LoadedStudy) -> Arguments:
    own = study.settings.planning
    return {
        "lineup": own.lineup(study.lineup),
        "pilots": study.prepared["planning"]["pilots"],
        "stated": own.parameters,
        "spread": own.spread,
        "difference": own.difference,
        "participants": max(own.participants),
    }


def _parts(study: LoadedStudy) -> dict[str, Arguments]:
    own = study.settings.planning
    return {
        f"{cell.name}_{span}": {"cell": cell, "experiments": block["replicates"]}
        for cell in own.cells
        for span, block in by_replicates(study, own.experiments, own.shard_size).items()
    }


def _costs(study: LoadedStudy) -> tuple[Cost, Cost]:
    own, size = study.settings.planning, Size(*study.prepared["planning"]["size"])
    people = len(own.cells) * own.experiments * max(own.participants)
    models = len(own.lineup(study.lineup).named)
    return (
        Cost(
            people * (models**2 + 2 * len(own.difference)) * costs.quick_fit_seconds(size),
            ENGINE_MB,
        ),
        costs.merging(study, models * size.parameters * 50, people),
    )


ANALYSIS = Declaration(
    "planning",
    "Planning",
    settings=PlanningSettings,
    default="off",
    needs_data=False,
    check=_check,
    prepare="recmem.analyses.planning.pilot:prepare_pilot",
    sections=("recmem.analyses.planning.section:planning_section",),
    leads=("recmem.analyses.planning.outline:planning_lead",),
    methods=("recmem.analyses.planning.outline:planning_method",),
    steps=(
        Step(
            "experiments",
            "recmem.analyses.planning.experiments:run_experiments",
            ("work/experiments/{part}.msgpack",),
            arguments=_arguments,
            parts=_parts,
            cost=lambda study: _costs(study)[0],
        ),
        Step(
            "planning_tables",
            "recmem.analyses.planning.tables:planning_tables",
            tables("planning", "planning_parameters", "planning_designs"),
            "Simulated experiments: how often each design tells the models or the groups apart "
            "(planning), bias and RMSE of each parameter (planning_parameters), and the designs by "
            "size (planning_designs).",
            needs=("blocks=experiments",),
            arguments=lambda study: {
                "settings": study.settings.planning,
                "models": _arguments(study)["lineup"].names,
            },
            cost=lambda study: _costs(study)[1],
        ),
        figure(
            "planning",
            "recmem.analyses.planning.figure:draw_planning",
            "The rate that each design reaches, with 95% Monte Carlo intervals and the target.",
            needs=("planning", "planning_designs"),
        ),
    ),
)
