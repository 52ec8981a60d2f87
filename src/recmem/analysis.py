"""A study in a notebook: the workflow's tables, from the same functions, each made on first use."""

from collections.abc import Iterator
from functools import cached_property

import pandas as pd

from recmem.comparison.designs import grid
from recmem.comparison.resampling import Replicates, cross_fit, parametric_bootstrap
from recmem.data.read import Data
from recmem.errors import InputError
from recmem.fitting import tables
from recmem.fitting.describe import fit_records, with_intervals
from recmem.fitting.records import Record
from recmem.loading import load_data, pilot_data
from recmem.rt.states import rt_trials
from recmem.settings import validated
from recmem.study import BootstrapSettings, PlanningSettings, RecoverySettings, Study

Tables = dict[str, pd.DataFrame]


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
        from recmem.fitting.fia import fia_table

        return self._labelled(fia_table(self.fits, self._lineup, self._data.datasets))

    @cached_property
    def rt_trials(self) -> pd.DataFrame:
        if (trials := self._data.trials) is None or "rt" not in trials:
            raise InputError(f"{self._origin} has no response times.")
        fits = [record for record in self._records if record.model == self._lineup.threshold_model]
        return self._labelled(rt_trials(trials, fits, self.study.rt.range))

    def compare(self) -> Tables:
        from recmem.comparison.summaries import comparison_tables

        return self._all_labelled(
            comparison_tables(self._lineup, self.fits, self.nested_tests, self.fia)
        )

    def mimicry(self, **settings: object) -> Tables:
        """This and the methods below take the keys of their section of a study file."""
        from recmem.comparison.mimicry import mimicry_tables

        own = self._with(mimicry=self.study.mimicry.model_dump() | settings)
        pair = own.lineups(self._lineup)["mimicry"]
        if len(pair.named) < 2 or not own.mimicry.replicates:
            raise InputError("Mimicry needs two models, and 'replicates' above 0.")
        blocks = self._blocks(own.mimicry.replicates, own.mimicry.shard_size)
        samples = [cross_fit(pair, data, block) for block in blocks for data in self._data.datasets]
        return self._all_labelled(mimicry_tables(samples, self.fits, pair.names))

    def recovery(self, **settings: object) -> Tables:
        from recmem.comparison.recovery import recovery_tables

        own = self._with(
            recovery=(self.study.recovery or RecoverySettings()).model_dump() | settings
        )
        assert own.recovery
        models, blocks = (
            own.lineups(self._lineup)["recovery"],
            self._blocks(own.recovery.replicates, own.recovery.shard_size),
        )
        samples = [
            cross_fit(models, data, block) for block in blocks for data in self._data.datasets
        ]
        return self._all_labelled(recovery_tables(samples, self.fits, models.names))

    def bootstrap(self, **settings: object) -> Tables:
        from recmem.comparison.bootstrap import bootstrap_tables

        own = self._with(
            bootstrap=(self.study.bootstrap or BootstrapSettings()).model_dump() | settings
        )
        assert own.bootstrap
        samples = [
            parametric_bootstrap(self._lineup, data, block)
            for block in self._blocks(own.bootstrap.samples, own.bootstrap.shard_size)
            for data in self._data.datasets
        ]
        return self._all_labelled(
            bootstrap_tables(samples, self.fits, self.nested_tests, self.parameters)
        )

    def planning(self, **settings: object) -> Tables:
        from recmem.comparison.experiments import run_experiments
        from recmem.comparison.planning import planning_tables

        own = self._with(
            planning=(self.study.planning or PlanningSettings()).model_dump() | settings
        )
        assert own.planning
        plan, models = own.planning, own.lineups(self._lineup)["planning"]
        pilots = pilot_data(
            own, self._lineup, self._loaded.datasets if self._loaded else [], self._origin
        )
        samples = [
            run_experiments(models, pilots, plan.parameters, cell, max(plan.participants), block)
            for block in self._blocks(plan.experiments, plan.shard_size)
            for cell in grid(plan.trials, plan.new_share, plan.scale)
        ]
        return self._all_labelled(planning_tables(samples, plan, models.names))

    def _with(self, **sections: object) -> Study:
        return validated(Study, self.study.model_dump(exclude_unset=True) | sections, self._origin)

    def _blocks(self, total: int, size: int) -> Iterator[Replicates]:
        for done in range(0, total, size):
            yield Replicates(self.seed, self.name, done + 1, min(done + size, total))

    def _labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(simulated=True) if self.study.note else table

    def _all_labelled(self, named: Tables) -> Tables:
        return {name: self._labelled(table) for name, table in named.items()}
