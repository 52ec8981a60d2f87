"""The sparse steps of a descent against dense linear algebra, and the blocks that hops redraw."""

import numpy as np
import pytest
from designs import PICTURE, WORD, design_of, engine_for
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import lsq_linear

from recmem.base.seeds import stream
from recmem.fitting.descent import CAREFUL, FIRST_DAMPING, Landscape, Tasks, descend
from recmem.fitting.sparsity import blocks_of, sparsity_of
from recmem.fitting.step import Box
from recmem.fitting.tape import record
from recmem.models.expression import parameter, total

SIX_CONDITIONS = design_of("old-new", 10, tuple("abcde"), tuple("uvwxyz"))
problems = st.tuples(st.integers(1, 14), st.sampled_from([0.05, 0.2, 1]), st.integers(0, 99))


def least_squares(size, density, seed):
    draw = stream(seed, "least squares")
    matrix = draw.normal(size=(size, size)) * (draw.random((size, size)) < density)
    return np.vstack([matrix, np.eye(size) / 3]), draw.normal(size=2 * size)


def from_zero(matrix, targets, limit, patience):
    """Descend on |matrix @ x - targets|² / 2."""
    size = matrix.shape[1]
    names = [f"x{i}" for i in range(size)]
    rows = [total(parameter(x) * float(a) for x, a in zip(names, r, strict=True)) for r in matrix]
    box = Box(np.full(size, -limit), np.full(size, limit), np.arange(1.0, size + 1) / 100)
    data = targets[None], np.ones((1, len(rows))), np.full(1, np.inf)
    tasks = Tasks(np.zeros((1, size)), np.zeros(1, np.int64), *data, 0, 1e-14, CAREFUL, patience)
    return descend(Landscape.of(record(rows, names), box), tasks).points[0], box


@given(problems)
def test_a_step_solves_the_damped_normal_equations(problem):
    matrix, targets = least_squares(*problem)
    step, box = from_zero(matrix, targets, np.inf, patience=2)
    damped = matrix.T @ matrix + np.diag(0.16 * FIRST_DAMPING * box.stiffness)
    np.testing.assert_allclose(step, np.linalg.solve(damped, matrix.T @ targets), atol=1e-9)


@given(problems)
def test_a_descent_ends_where_bounded_least_squares_does(problem):
    matrix, targets = least_squares(*problem)
    exact = lsq_linear(matrix, targets, (-0.5, 0.5), method="bvls", tol=1e-14).x
    np.testing.assert_allclose(from_zero(matrix, targets, 0.5, 200)[0], exact, atol=1e-5)


@pytest.mark.parametrize("family", ["2htm", "uvsd"])
def test_work_grows_in_step_with_the_conditions(family):
    def updates(count):
        design = design_of("old-new", 10, ("a", "b"), tuple("abcdefghijkl"[:count]))
        return len(sparsity_of(engine_for(family, design).tape).updates.items)

    assert updates(12) < 5 * updates(3)  # dense, it would be about 50 times


@pytest.mark.parametrize("family", ["2htm", "uvsd"])
@pytest.mark.parametrize("design", [WORD, SIX_CONDITIONS])
def test_each_condition_is_a_block(family, design):
    engine = engine_for(family, design)
    quantities = [engine.model.quantities[name] for name in engine.model.coordinates]
    conditions = np.array([quantity.condition for quantity in quantities])
    found = {tuple(block) for block in blocks_of(engine.tape)}
    assert found == {tuple(conditions == condition) for condition in design.conditions}


def test_one_condition_is_one_block():
    assert blocks_of(engine_for("2htm", PICTURE).tape).tolist() == [[True] * 8]
