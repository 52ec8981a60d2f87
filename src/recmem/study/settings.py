"""A study file: its data, its models and the analyses to run."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from recmem.analyses.bootstrap.settings import BootstrapSettings
from recmem.analyses.mimicry.settings import MimicrySettings
from recmem.analyses.planning.settings import PlanningSettings
from recmem.analyses.recovery.settings import RecoverySettings
from recmem.base.settings import Settings, read_yaml, validated
from recmem.base.text import listed, quoted
from recmem.data.source import Label, Many, Source
from recmem.models.lineup import Lineup, line_up
from recmem.models.settings import ModelSettings
from recmem.rt.settings import RtSettings
from recmem.stats.choice import TIED

SIMULATED = "Simulated data."
MOST_MODELS = 50


def _switch(value: Any) -> Any:
    """`true` switches an analysis on with its defaults."""
    return {True: {}, False: None}[value] if isinstance(value, bool) else value


class ExampleSettings(Settings):
    participants: int = Field(default=33, ge=1, le=10_000)


class Study(Source):
    example: Annotated[ExampleSettings | None, BeforeValidator(_switch)] = None
    models: Annotated[
        tuple[ModelSettings, ...], Many, Field(min_length=1, max_length=MOST_MODELS)
    ] = (ModelSettings(name="2htm"), ModelSettings(name="uvsd"))
    nested: tuple[tuple[Label, Label], ...] = ()
    mimicry: MimicrySettings = MimicrySettings()
    rt: RtSettings = RtSettings()
    recovery: Annotated[RecoverySettings | None, BeforeValidator(_switch)] = None
    bootstrap: Annotated[BootstrapSettings | None, BeforeValidator(_switch)] = None
    planning: Annotated[PlanningSettings | None, BeforeValidator(_switch)] = None

    @model_validator(mode="after")
    def _check_analyses(self) -> Self:
        names = self.model_names
        if len(set(names)) < len(names) or TIED in names:
            raise ValueError(f"each of 'models' needs its own name, other than {quoted(TIED)}")
        mentioned = {"nested": [name for pair in self.nested for name in pair]}
        mentioned["recovery.models"] = list(self.recovery.models if self.recovery else ())
        if self.planning:
            mentioned["planning"] = [*self.planning.models, *self.planning.parameters]
        for key, used in mentioned.items():
            if strangers := [name for name in used if name not in names]:
                raise ValueError(
                    f"'{key}' names {listed(strangers)}, but 'models' has {listed(names)}"
                )
        if self.recovery and len(set(self.recovery.models or names)) < 2:
            raise ValueError("'recovery' needs at least two models")
        if self.planning and len(set(self.planning.models or names)) < 2:
            raise ValueError("'planning' needs at least two models")
        if self.example and (self.trials or self.counts):
            raise ValueError("'example' simulates its own trials; remove it to analyse a file")
        if not self.has_data and not (self.planning and self.planning.parameters):
            raise ValueError("name the data, with 'trials: FILE' or 'counts: FILE'")
        return self

    @property
    def model_names(self) -> list[str]:
        return [model.name for model in self.models]

    @property
    def has_data(self) -> bool:
        return bool(self.trials or self.counts or self.example)

    @property
    def note(self) -> str:
        """What every table and figure has to say about where the data come from."""
        return SIMULATED if self.example or self.simulated or not self.has_data else ""

    def lineup(self, origin: str) -> Lineup:
        return line_up([model.recipe(origin) for model in self.models], self.nested)

    def lineups(self, whole: Lineup) -> dict[str, Lineup]:
        """The models of each analysis."""
        recovery, planning = (
            self.recovery or RecoverySettings(),
            self.planning or PlanningSettings(),
        )
        return {
            "fits": whole,
            "bootstrap": whole,
            "mimicry": whole.only(whole.names[:2]),
            "recovery": whole.only(recovery.models or whole.names),
            "planning": whole.only(planning.models or whole.names[:2]),
        }


def read_study(path: Path, defaults: dict[str, dict[str, Any]] | None = None) -> Study:
    """`defaults` are the config's `mimicry` and `rt`, which the file overrides key by key."""
    values = read_yaml(path)
    for key, default in (defaults or {}).items():
        if isinstance(own := values.get(key, {}), dict):
            values[key] = default | own
    return validated(Study, values, str(path))
