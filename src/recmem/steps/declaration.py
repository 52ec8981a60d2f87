"""What an analysis says about itself. The rules, the API's tables and the report follow from it.

A declaration is read at every start, so it names its functions as text and imports nothing heavy.
Each of its callables takes the `LoadedStudy`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from recmem.base.settings import Settings
from recmem.steps.references import Code

Arguments = dict[str, Any]
TABLE_MB, FIGURE_MB, ENGINE_MB = 250, 300, 450


class Cost(NamedTuple):
    """It decides what a job asks of a cluster, and the time left that a run shows."""

    seconds: float = 1  # of all the step's jobs together, without their start-up
    megabytes: float = TABLE_MB  # of the largest


@dataclass(frozen=True)
class Made:
    """Among the arguments, another step's product: that of one part, or else of all."""

    name: str
    part: str | None = None


def _no_arguments(_: Any) -> Arguments:
    return {}


@dataclass(frozen=True)
class Step:
    """A rule of the workflow. It is left out wherever something that it needs is."""

    name: str
    function: str  # "module:name"
    makes: tuple[str, ...]  # paths under the study's results; with `parts`, each holds {part}
    caption: str = ""  # for `snakemake --report`, which shows only the steps that have one
    needs: tuple[str, ...] = ()  # products to pass, as "product" or "argument=product"
    wants: tuple[str, ...] = ()  # patterns of paths; what matches is passed as the mapping `found`
    arguments: Callable[[Any], Arguments] = _no_arguments
    parts: Callable[[Any], dict[str, Arguments]] | None = None  # a job each, and its own arguments
    unless: Callable[[Any], str] = lambda _: ""  # the reason to leave the step out, if any
    cost: Callable[[Any], Cost] = lambda _: Cost()

    @property
    def products(self) -> dict[str, str]:
        """Each path by name: the file's, less .csv or .msgpack, or the folder's for parts."""
        names = (path.split("/{part}")[0].rstrip("/").rpartition("/")[2] for path in self.makes)
        stems = (name.removesuffix(".csv").removesuffix(".msgpack") for name in names)
        return dict(zip(stems, self.makes, strict=True))


@dataclass(frozen=True)
class Declaration:
    name: str  # also its key in a study file, and its method in the API
    title: str
    steps: tuple[Step, ...]
    sections: tuple[str, ...] = ()  # functions from the results to a section of the report
    leads: tuple[str, ...] = ()  # the same, to a `Lead` for its first screen
    methods: tuple[str, ...] = ()  # the same, to a `Method` for its Methods and references
    settings: type[Settings] | None = None
    default: Literal["on", "off", "always"] = "always"  # `false` switches off all but the last
    in_config: bool = False  # whether config.yaml may hold its settings for all studies
    needs_data: bool = True
    check: Callable[[Any], None] = lambda _: None  # of the whole study file; raises ValueError
    prepare: str = ""  # a function of the loaded study, its data and `keep`: see `study.prepared`


def tables(*names: str) -> tuple[str, ...]:
    return tuple(f"tables/{name}.csv" for name in names)


def paper_tables(*names: str) -> tuple[str, ...]:
    return tuple(f"tables/{name}.{suffix}" for name in names for suffix in ("md", "tex"))


def figure(
    name: str,
    draw: str,
    caption: str,
    arguments: Callable[[Any], Arguments] = _no_arguments,
    rule: str = "draw_{}",
    **keys: Any,
) -> Step:
    """The step that calls `draw(figure, **arguments)` and saves it as PNG and PDF."""
    return Step(
        rule.format(name),
        "recmem.presentation.style:rendered",
        (f"figures/{name}.png", f"figures/{name}.pdf"),
        caption,
        arguments=lambda study: {"draw": Code(draw), "note": study.note, **arguments(study)},
        **{"cost": lambda _: Cost(1, FIGURE_MB), **keys},
    )
