"""One model for one session's people: what is sampled, and what latent values mean."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from recmem.analyses.population.constraints import redundant_coordinates, with_implied_orders
from recmem.analyses.population.latent import coordinates_from, everyone, traits_of
from recmem.analyses.population.posterior import Posterior
from recmem.analyses.population.settings import PriorSettings
from recmem.base.arrays import Bools, Floats, Singles
from recmem.data.design import ONLY_SESSION, DataSet, levels
from recmem.fitting.derivatives import backward_gradient
from recmem.fitting.engine import engine_of
from recmem.fitting.identification import identify
from recmem.fitting.interpreter import jacobians, values
from recmem.fitting.objective import ROUNDING, SMALLEST_PROBABILITY
from recmem.fitting.tape import Tape, record
from recmem.models.expression import ZERO, apply, parameter, substitute, total
from recmem.models.recipe import Recipe


class Hierarchy:
    """`covariates` is a DataFrame with a row for each data set.

    A person's latent values are their row of `predictors` times the effects, plus a deviation.
    The effects have a row for each group's mean, and then one for each covariate's slope.
    """

    def __init__(
        self,
        recipe: Recipe,
        datasets: Sequence[DataSet],
        covariates: Any = None,
        priors: Mapping[str, PriorSettings] | None = None,
    ) -> None:
        self.recipe, self.datasets = recipe, list(datasets)
        self.counts = np.array([data.counts for data in datasets], float)
        self.covariate_values, self.priors = covariates, dict(priors or {})
        summed = everyone(self.datasets)
        self.model = with_implied_orders(recipe, summed)
        self.engine = engine_of(self.model)
        self.totals = self.engine.totals(self.counts)
        self.fixed = redundant_coordinates(self.model, self.counts)
        self.traits = traits_of(self.model, bool(recipe.family), summed, self.fixed, self.priors)
        self._names = [trait.coordinate for trait in self.traits]
        self._coordinates = coordinates_from(self.model, self.traits, self.fixed)

        labels = [data.group for data in datasets]
        self.groups = levels(labels)
        self.membership = np.array([self.groups.index(label) for label in labels])
        scores = _standardised(covariates)
        self.covariates = list(scores)
        self.predictors = np.column_stack(
            [np.eye(len(self.groups))[self.membership], *scores.values()]
        )

    @classmethod
    def of(cls, posterior: Posterior) -> "Hierarchy":
        return cls(posterior.recipe, posterior.datasets, posterior.covariates, posterior.priors)

    @property
    def title(self) -> str:
        session = self.datasets[0].session
        return self.recipe.name + f" in session {session}" * (session != ONLY_SESSION)

    @cached_property
    def identified(self) -> Bools:
        """For each quantity, whether all the trees together identify it."""
        return identify(self.engine, self.totals.sum(axis=0)).identified

    @cached_property
    def known(self) -> Bools:
        """For each group and quantity, whether it is reported, free and identified."""
        return self._known(self.predictors[:, : len(self.groups)].T @ self.totals)

    @cached_property
    def known_of_people(self) -> Bools:
        return self._known(self.totals)

    def _known(self, totals: Floats) -> Bools:
        quantities = self.model.quantities.values()
        wanted = np.array([q.reported and q.expression.operation != "number" for q in quantities])
        return np.array([identify(self.engine, row).identified for row in totals]) & wanted

    @cached_property
    def effect_priors(self) -> tuple[Floats, Floats]:
        """The mean and the SD of each effect's normal prior."""
        own = np.array([(t.prior.centre, t.prior.width, t.prior.slope) for t in self.traits]).T
        repeats = [len(self.groups), len(self.covariates)]
        return np.repeat([own[0], 0 * own[0]], repeats, axis=0), np.repeat(own[1:], repeats, axis=0)

    @cached_property
    def block_starts(self) -> list[int]:
        """For each trait, the first one of its block."""
        blocks = [trait.block for trait in self.traits]
        return [blocks.index(block) for block in blocks]

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The traits that correlate, the later one first."""
        return [(j, k) for j, first in enumerate(self.block_starts) for k in range(first, j)]

    @cached_property
    def likelihood_tape(self) -> Tape:
        """From latent values and counts: log-likelihood, most negative probability, gradient."""
        probabilities = substitute(self.model.probabilities, self._coordinates)
        counts = [f"count {column}" for column in self.model.columns]
        likelihood = total(
            parameter(count) * apply("log", apply("max", SMALLEST_PROBABILITY, p))
            for count, p in zip(counts, probabilities, strict=True)
        )
        deficit = ZERO
        for p in () if self.recipe.family or self.model.is_processing_tree else probabilities:
            deficit = apply("max", deficit, -p)
        outputs = [likelihood, deficit, *backward_gradient(likelihood, self._names)]
        return record(outputs, [*self._names, *counts], derive=False)

    @cached_property
    def _link_tape(self) -> Tape:
        return record(list(self._coordinates.values()), self._names)

    @cached_property
    def _quantity_tape(self) -> Tape:
        quantities = [quantity.expression for quantity in self.model.quantities.values()]
        return record(substitute(quantities, self._coordinates), self._names, derive=False)

    def points(self, latent: Floats) -> Floats:
        """The engine's coordinates, for each row of latent values."""
        return values(self._link_tape, latent)

    def probabilities(self, latent: Floats) -> Floats:
        return self.engine.probabilities(self.points(latent), self.counts.shape[1])

    def possible(self, latent: Floats) -> Bools:
        """Whether each row gives probabilities, as it may not in a model file."""
        return np.min(self.engine.predictions(self.points(latent)), axis=1) >= -ROUNDING

    def slopes(self, latent: Floats) -> Floats:
        """The derivatives of the probabilities, by row, category of the model, and trait."""
        return jacobians(self.engine.tape, self.points(latent)) @ jacobians(self._link_tape, latent)

    def quantities(self, latent: Floats | Singles) -> Floats:
        """The last axis holds the traits, and in the result the model's quantities."""
        found = values(self._quantity_tape, latent.reshape(-1, latent.shape[-1]).astype(float))
        return found.reshape(*latent.shape[:-1], -1)


def _standardised(covariates: Any) -> dict[str, Floats]:
    """z scores. A covariate that does not vary is left out, and a missing value is the mean."""
    columns = () if covariates is None else covariates.astype(float).items()
    return {
        name: ((own - own.mean()) / own.std()).fillna(0).to_numpy()
        for name, own in columns
        if own.nunique() > 1
    }
