"""A study file: its data, its models and the analyses to run."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator

from recmem import limits
from recmem.comparison.choice import TIED
from recmem.data.source import Label, Labels, Many, Source
from recmem.models.families import FAMILIES
from recmem.models.lineup import Lineup, line_up
from recmem.models.recipe import Recipe
from recmem.rt.settings import RtSettings
from recmem.settings import Settings, read_yaml, validated
from recmem.text import listed, quoted, read_text, suggestion

SIMULATED = "Simulated data."
MOST_REPLICATES = 1_000_000
MOST_MODELS = 50
MOST_PLANNED = 5_000_000


def _switch(value: Any) -> Any:
    """`true` switches an analysis on with its defaults."""
    return {True: {}, False: None}[value] if isinstance(value, bool) else value


Replicates = Annotated[PositiveInt, Field(le=MOST_REPLICATES)]


class ModelSettings(Settings):
    name: Label = Field(min_length=1)
    family: Label | None = None  # default: the name
    file: Label | None = None
    bounds: dict[Label, tuple[float, float]] = Field(default_factory=dict)
    restrictions: Labels = ()  # a list, or the name of a file with one a line

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if self.file and self.family:
            raise ValueError("give either 'file' or 'family', not both")
        if not self.file and self._family not in FAMILIES:
            raise ValueError(
                f"{quoted(self._family)} is no built-in model.{suggestion(self._family, FAMILIES)} "
                f"They are {listed(FAMILIES)}; for your own, write {{name: NAME, file: FILE}}"
            )
        return self

    @property
    def _family(self) -> str:
        return "" if self.file else (self.family or self.name).lower()

    def recipe(self, origin: str) -> Recipe:
        lines, where = self.restrictions, f"{origin}, restrictions of {self.name}"
        if len(lines) == 1 and not set(lines[0]) & set("=<>"):
            lines, where = tuple(read_text(Path(lines[0])).splitlines()), lines[0]
        return Recipe(
            self.name,
            self._family,
            file=self.file or "",
            text=read_text(Path(self.file)) if self.file else "",
            bounds=tuple((key, *pair) for key, pair in self.bounds.items()),
            restrictions=lines,
            restrictions_origin=where if lines else Recipe.restrictions_origin,
        )


class MimicrySettings(Settings):
    replicates: NonNegativeInt = Field(default=1000, le=MOST_REPLICATES)
    shard_size: PositiveInt = 500


class RecoverySettings(Settings):
    models: Labels = ()  # default: every named model
    replicates: Replicates = 1000
    shard_size: PositiveInt = 500


class BootstrapSettings(Settings):
    samples: Replicates = 1000
    shard_size: PositiveInt = 500


class PlanningSettings(Settings):
    trials: Annotated[tuple[Replicates, ...], Many, Field(min_length=1)] = (25, 50, 100)
    participants: Annotated[
        tuple[Annotated[int, Field(ge=1, le=10_000)], ...], Many, Field(min_length=1)
    ] = (10, 20, 40)
    new_share: Annotated[tuple[Annotated[float, Field(ge=0, le=0.95)], ...], Many] = ()
    scale: Annotated[tuple[Annotated[int, Field(ge=2, le=limits.SCALE)], ...], Many] = ()
    models: Labels = ()  # default: the first two
    session: Label | None = None  # of the pilot; default: the first
    parameters: dict[Label, dict[Label, Annotated[tuple[float, ...], Many]]] = Field(
        default_factory=dict
    )
    measure: Literal["power", "group_recovery", "recovery"] = "power"
    criterion: Literal["aic", "bic"] = "aic"
    target: float = Field(default=0.8, gt=0, lt=1)
    experiments: int = Field(default=200, ge=2, le=MOST_REPLICATES)
    shard_size: PositiveInt = 200

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        cells = len(self.trials) * len(self.new_share or [0]) * len(self.scale or [0])
        if cells * self.experiments * max(self.participants) > MOST_PLANNED:
            raise ValueError(
                f"this would simulate more than {MOST_PLANNED:,} participants, which is recmem's "
                "limit. Use a smaller grid or fewer 'experiments'"
            )
        return self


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
