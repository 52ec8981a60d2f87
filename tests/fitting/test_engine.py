import numpy as np
import pytest
from designs import WORD, design_of, designs, engine_for, plain_probabilities, values_at
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from recmem.base.seeds import stream
from recmem.fitting.interpreter import jacobians, values
from recmem.fitting.search import QUICK, THOROUGH, search
from recmem.fitting.starts import generic_points, starting_points, varied_starts
from recmem.fitting.tape import record
from recmem.models.families import FAMILIES
from recmem.models.syntax import parse_expression

families = st.sampled_from(list(FAMILIES))


def usable(family, design):
    assume(design.task == "old-new" or family not in ("dpsd", "mixture"))
    return engine_for(family, design)


def numerical_jacobian(tape, point, step=1e-6):
    steps = step * np.eye(len(point))
    return (values(tape, point + steps) - values(tape, point - steps)).T / (2 * step)


@pytest.mark.parametrize(
    ("text", "exact", "x"),
    [
        ("exp(x)", np.exp, np.linspace(-700, 700, 2001)),
        ("log(x)", np.log, np.geomspace(1e-200, 1e200, 2000)),
        ("pnorm(x)", stats.norm.cdf, np.linspace(-19, 9, 2001)),
        ("dnorm(x)", stats.norm.pdf, np.linspace(-19, 19, 2001)),
        ("x^-3", lambda x: x**-3, np.linspace(-3, 3, 100)),
        ("x^0.7", lambda x: x**0.7, np.linspace(0.01, 3, 100)),
    ],
)
def test_functions_match_the_library_ones(text, exact, x):
    found = values(record([parse_expression(text)], ["x"]), x[:, None])[:, 0]
    np.testing.assert_allclose(found, exact(x), rtol=1e-12)


expressions = st.recursive(
    st.sampled_from(["a", "b", "c", "0.5", "2"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *(
                    "({} + {})",
                    "({} - {})",
                    "({} * {})",
                    "({} / (1 + {}^2))",
                    "(1 + plogis({}))^plogis({})",
                ),
                *(
                    "pnorm({}, {})",
                    "dnorm({}, {})",
                    "exp(-({} - {})^2)",
                    "log(1 + {}^2 + sqrt(1 + {}^2))",
                ),
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=8,
)


@given(expressions, st.tuples(*[st.floats(-1.5, 1.5)] * 3))
def test_derivatives_of_any_expression_match_numerical_ones(text, point):
    tape, point = record([parse_expression(text)], ["a", "b", "c"]), np.array(point)
    np.testing.assert_allclose(
        jacobians(tape, point[None])[0], numerical_jacobian(tape, point), 1e-5, 1e-6
    )


@given(families, designs)
def test_derivatives_of_every_family_match_numerical_ones(family, design):
    engine = usable(family, design)
    point = generic_points(engine, 1)
    np.testing.assert_allclose(
        engine.slopes(point)[0][0], numerical_jacobian(engine.tape, point[0]), atol=1e-7
    )


@given(families, designs)
def test_probabilities_sum_to_one_in_every_tree(family, design):
    engine = usable(family, design)
    probabilities = values(engine.tape, starting_points(engine)[:50]).reshape(50, -1, design.scale)
    assert probabilities.min() >= 0
    np.testing.assert_allclose(probabilities.sum(axis=2), 1, atol=1e-12)


@given(st.sampled_from(["2htm", "uvsd"]), designs, st.integers(0, 20))
def test_families_are_the_papers_models(family, design, which):
    engine = engine_for(family, design)
    point = generic_points(engine, 21)[which]
    expected = plain_probabilities(family, design, values_at(engine, point))
    np.testing.assert_allclose(values(engine.tape, point[None])[0], expected, atol=1e-12)


@given(st.sampled_from(["2htm", "uvsd"]), designs)
def test_large_samples_give_back_the_parameters(family, design):
    # Fewer than three confidence levels, or one strength, leave the 2HTM with rival solutions.
    assume(family == "uvsd" or (design.scale > 4 and len(design.strengths) > 1))
    engine, draw = engine_for(family, design), stream(1, "recovery")
    point = draw.uniform(*engine.usual.T)
    for place, name in enumerate(engine.model.coordinates):
        if name.startswith("lambda"):
            point[place] = 1 if name.startswith("lambda_delta") else 2
    p = plain_probabilities(family, design, values_at(engine, point)).reshape(-1, design.scale)
    fits = search(engine, draw.multinomial(10**8, p).reshape(1, -1).astype(float), THOROUGH)
    np.testing.assert_allclose(
        engine.quantities(fits.points), engine.quantities(point[None]), atol=0.03
    )


@given(families, designs)
def test_every_start_is_within_bounds_and_allows_every_response(family, design):
    engine = usable(family, design)
    starts = varied_starts(engine)[:, :50].reshape(-1, engine.tape.parameters)
    assert ((engine.box.lower <= starts) & (starts <= engine.box.upper)).all()
    assert values(engine.tape, starts).min() > 0


def test_the_quick_search_fits_exact_predictions_in_many_conditions():
    engine = engine_for("2htm", design_of("old-new", 6, ("a", "b"), tuple("uvwxyz")))
    expected = 100 * values(engine.tape, generic_points(engine, 20))
    assert search(engine, expected, QUICK).g2.max() < 0.01


def test_a_fit_does_not_depend_on_the_others_in_its_batch():
    engine = engine_for("2htm", WORD)
    counts = stream(1, "batch").multinomial(36, [1 / 6] * 6, (11, 10)).reshape(11, -1).astype(float)
    together = search(engine, counts, QUICK)
    for row in (0, 7, 10):
        alone = search(engine, counts[[row]], QUICK)
        assert (alone.g2[0], *alone.points[0]) == (together.g2[row], *together.points[row])


def test_draws_keep_each_trees_trials_and_follow_the_weights():
    engine = engine_for("uvsd", WORD)
    totals = np.repeat(np.arange(10) * 100.0, 6)
    weights = np.tile([0.0, 1, 2, 3, 4, 0], (400, 10))
    counts = engine.draw(weights, totals, [stream(1, i) for i in range(400)])
    assert (engine.totals(counts) == totals).all()
    np.testing.assert_allclose(counts.mean(axis=0), totals * weights[0] / 10, rtol=0.05)
