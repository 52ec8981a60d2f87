"""A study in a notebook: the workflow's tables, from the same functions, each made on first use."""

from collections.abc import Callable, Iterator
from functools import cached_property

import pandas as pd

from recmem.analyses.bootstrap.samples import parametric_bootstrap
from recmem.analyses.inputs.column_order import column_order_table
from recmem.base.errors import InputError
from recmem.base.settings import validated
from recmem.data.design import DataSet
from recmem.data.read import Data
from recmem.fitting import tables
from recmem.fitting.describe import fit_records, with_intervals
from recmem.fitting.records import Record
from recmem.models.lineup import Lineup
from recmem.rt.states import rt_trials
from recmem.simulation.cross_fit import cross_fit
from recmem.simulation.designs import grid
from recmem.simulation.replicates import Replicates
from recmem.simulation.samples import Samples
from recmem.study.loading import load_data, pilot_data
from recmem.study.settings import Study

Tables = dict[str, pd.DataFrame]
Simulation = Callable[[Lineup, DataSet, Replicates], Samples]


class Analysis:
    """Summaries are imported where they are used, since scipy.stats takes a second to load."""

    def __init__(
        self, study: Study, name: str, origin: str, seed: int, frame: pd.DataFrame | None = None
    ) -> None:
        self.study, self.name, self.seed, self._origin = study, name, seed, origin
        self._lineup = study.lineup(origin)
        self._loaded = (
            load_data(study, self._lineup, origin, seed, frame) if study.has_data else None
        )

    @property
    def _data(self) -> Data:
        if self._loaded is None:
            raise InputError(f"{self._origin} has no data, so it can only be used for planning().")
        return self._loaded

    @cached_property
    def _records(self) -> list[Record]:
        return fit_records(self._lineup, self._data.datasets)

    @property
    def exclusions(self) -> pd.DataFrame:
        return self._labelled(self._data.exclusions)

    @property
    def column_order(self) -> pd.DataFrame:
        return self._labelled(column_order_table(self._lineup, self._data.datasets))

    @cached_property
    def fits(self) -> pd.DataFrame:
        return self._labelled(tables.fits_table(self._records))

    @cached_property
    def parameters(self) -> pd.DataFrame:
        return self._labelled(tables.parameters_table(with_intervals(self._lineup, self._records)))

    @cached_property
    def predictions(self) -> pd.DataFrame:
        named = [record for record in self._records if record.model in self._lineup.names]
        return self._labelled(tables.predictions_table(named))

    @cached_property
    def nested_tests(self) -> pd.DataFrame:
        return self._labelled(tables.nested_table(self._records))

    @cached_property
    def fia(self) -> pd.DataFrame:
        from recmem.analyses.fia.penalty import fia_table

        return self._labelled(fia_table(self.fits, self._lineup, self._data.datasets))

    @cached_property
    def rt_trials(self) -> pd.DataFrame:
        if (trials := self._data.trials) is None or "rt" not in trials:
            raise InputError(f"{self._origin} has no response times.")
        fits = [record for record in self._records if record.model == self._lineup.threshold_model]
        return self._labelled(rt_trials(trials, fits, self.study.rt.range))

    def compare(self) -> Tables:
        from recmem.analyses.comparison.tables import comparison_tables

        return self._all_labelled(
            comparison_tables(self._lineup, self.fits, self.nested_tests, self.fia)
        )

    def mimicry(self, **settings: object) -> Tables:
        """This and the methods below take the keys of their section of a study file."""
        from recmem.analyses.mimicry.tables import mimicry_tables

        study = self._with("mimicry", settings)
        pair, replicates = study.lineups(self._lineup)["mimicry"], study.mimicry.replicates
        if len(pair.named) < 2 or not replicates:
            raise InputError("Mimicry needs two models, and 'replicates' above 0.")
        samples = self._for_everyone(cross_fit, pair, replicates, study.mimicry.shard_size)
        return self._all_labelled(mimicry_tables(samples, self.fits, pair.names))

    def recovery(self, **settings: object) -> Tables:
        from recmem.analyses.recovery.tables import recovery_tables

        study = self._with("recovery", settings)
        own, models = study.recovery, study.lineups(self._lineup)["recovery"]
        assert own
        samples = self._for_everyone(cross_fit, models, own.replicates, own.shard_size)
        return self._all_labelled(recovery_tables(samples, self.fits, models.names))

    def bootstrap(self, **settings: object) -> Tables:
        from recmem.analyses.bootstrap.tables import bootstrap_tables

        own = self._with("bootstrap", settings).bootstrap
        assert own
        samples = self._for_everyone(
            parametric_bootstrap, self._lineup, own.samples, own.shard_size
        )
        return self._all_labelled(
            bootstrap_tables(samples, self.fits, self.nested_tests, self.parameters)
        )

    def planning(self, **settings: object) -> Tables:
        from recmem.analyses.planning.experiments import run_experiments
        from recmem.analyses.planning.tables import planning_tables

        study = self._with("planning", settings)
        plan, models = study.planning, study.lineups(self._lineup)["planning"]
        assert plan
        datasets = self._loaded.datasets if self._loaded else []
        pilots = pilot_data(study, self._lineup, datasets, self._origin)
        samples = [
            run_experiments(models, pilots, plan.parameters, cell, max(plan.participants), block)
            for block in self._blocks(plan.experiments, plan.shard_size)
            for cell in grid(plan.trials, plan.new_share, plan.scale)
        ]
        return self._all_labelled(planning_tables(samples, plan, models.names))

    def _with(self, section: str, settings: dict[str, object]) -> Study:
        """The study with one analysis switched on, and these of its keys replaced."""
        values = self.study.model_dump(exclude_unset=True)
        values[section] = (values.get(section) or {}) | settings
        return validated(Study, values, self._origin)

    def _for_everyone(
        self, simulation: Simulation, models: Lineup, total: int, size: int
    ) -> list[Samples]:
        blocks = self._blocks(total, size)
        return [simulation(models, data, block) for block in blocks for data in self._data.datasets]

    def _blocks(self, total: int, size: int) -> Iterator[Replicates]:
        for done in range(0, total, size):
            yield Replicates(self.seed, self.name, done + 1, min(done + size, total))

    def _labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(simulated=True) if self.study.note else table

    def _all_labelled(self, named: Tables) -> Tables:
        return {name: self._labelled(table) for name, table in named.items()}
