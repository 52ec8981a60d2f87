"""A study's data, read or simulated, and checked against its models before any fit."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from recmem.base.errors import InputError
from recmem.base.text import listed
from recmem.data.design import DataSet, levels
from recmem.data.read import Data, data_from_counts, data_from_trials, read_data
from recmem.data.source import Source
from recmem.models.lineup import Lineup
from recmem.simulation.designs import blank_data, grid, planned_data
from recmem.simulation.example import example_trials
from recmem.study.settings import Study


def load_data(
    study: Study, lineup: Lineup, origin: str, seed: int, frame: pd.DataFrame | None = None
) -> Data:
    """`frame` stands in for the file that the study names."""
    if frame is not None and study.counts:
        data = data_from_counts(frame, study, origin)
    elif frame is not None:
        data = data_from_trials(frame, study, origin, study.rt.unit)
    elif study.example:
        trials = example_trials(seed, study.example.participants)
        data = data_from_trials(trials, Source(task="2afc", scale=6), origin)
    else:
        files = [recipe.file_equations() for recipe in lineup.named if recipe.file]
        names = {name for equations in files for name in equations.categories or ()}
        data = read_data(study, origin, study.rt.unit, names)
    with located(origin):
        check_models(lineup, data.datasets)
    return data


def pilot_data(study: Study, lineup: Lineup, datasets: list[DataSet], origin: str) -> list[DataSet]:
    """The planner's starting point: those in one session who have the fullest design."""
    assert study.planning
    models, stated = study.lineups(lineup)["planning"], study.planning.parameters
    with located(origin):
        if datasets:
            sessions = levels(data.session for data in datasets)
            if (session := study.planning.session or sessions[0]) not in sessions:
                raise InputError(f"'planning.session' must be one of {listed(sessions)}.")
            own = [data for data in datasets if data.session == session]
            fullest = max((data.filled_trees for data in own), key=sum)
            pilots = [data for data in own if data.filled_trees == fullest]
        elif missing := [name for name in models.names if name not in stated]:
            raise InputError(
                f"Without data, 'planning.parameters' must give {listed(missing)} too."
            )
        else:
            pilots = [blank_data(study.stated_design(), models.named[0])]
        for cell in grid(study.planning.trials, study.planning.new_share, study.planning.scale):
            check_models(models, [pilots[0], planned_data(pilots[0], cell, models.named)])
    return pilots


@contextmanager
def located(origin: str) -> Iterator[None]:
    """Put the study file's name before any error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{origin}: {str(error).removeprefix(f'{origin}, ')}") from None


def check_models(lineup: Lineup, datasets: list[DataSet]) -> None:
    lineup.check(datasets)
    for data in {(d.categories, d.design, d.filled_trees): d for d in datasets}.values():
        models = [recipe.build(data) for recipe in lineup.named]
        filled = {column for column, count in enumerate(data.counts) if count}
        trees = [{frozenset(t) for t in model.trees if filled & set(t)} for model in models]
        for model, own in zip(models, trees, strict=True):
            if own != trees[0]:
                raise InputError(
                    f"Models {models[0].name} and {model.name} divide the counts into different "
                    "trees, so their fits cannot be compared. Check the blank lines and the order "
                    "of the equations in the model files."
                )
