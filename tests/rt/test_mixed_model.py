import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from rt.trials import simulated_trials
from scipy import stats

from recmem.kernels.compiled import kernel
from recmem.rt.cells import Gram
from recmem.rt.deviance import deviance, workspace
from recmem.rt.effects import mixed_analysis
from recmem.rt.mixed import Fit, MixedModel
from recmem.rt.terms import model_terms


@st.composite
def ragged_trials(draw):
    """One to three sessions, of which people miss some, and cells that may lack a strength."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    people = draw(st.integers(4, 11))
    sessions = {f"s{index}": people for index in range(draw(st.integers(1, 3)))}
    trials = simulated_trials(rng, people, sessions, trials=18)
    cell = trials.groupby(["participant", "session"]).ngroup()
    share = rng.choice([0, 0.15, 1], cell.max() + 1, p=[0.15, 0.15, 0.7])
    share[: 2 * len(sessions)] = 1
    return trials[rng.random(len(trials)) < share[cell]]


def coding(labels):
    dummies = pd.get_dummies(labels).to_numpy(float)
    return dummies[:, :-1] - dummies[:, -1:]


def design(trials):
    z = np.column_stack([np.ones(len(trials)), coding(trials.strength), trials.p_detect])
    return z, np.hstack([z, *(z * column[:, None] for column in coding(trials.session).T)])


def covariance(trials, factors):
    """Of all the trials, over the residual variance, straight from the model's definition."""
    z, matrix, same = design(trials)[0], np.eye(len(trials)), True
    for name, factor in zip(("participant", "session"), factors, strict=False):
        codes = pd.factorize(trials[name])[0]
        same = same & (codes[:, None] == codes)
        matrix += same * (z @ factor @ factor.T @ z.T)
    return matrix


def dense_deviance(trials, factors):
    root = np.linalg.cholesky(covariance(trials, factors))
    x, y = (np.linalg.solve(root, values) for values in (design(trials)[1], trials.rt))
    residuals = y - x @ np.linalg.lstsq(x, y)[0]
    density = stats.norm.logpdf(residuals, scale=np.sqrt(np.mean(residuals**2))).sum()
    return -2 * (density - np.log(root.diagonal()).sum())


@kernel
def evaluate(problem, work, factors, gradient):
    return deviance(problem, work, factors, gradient)


@given(ragged_trials(), st.integers(0, 10**6))
def test_deviance_and_gradient_agree_with_the_dense_likelihood(trials, seed):
    terms, rng = model_terms(trials), np.random.default_rng(seed)
    model = MixedModel(terms.cells)
    factors, direction = rng.normal(0, 0.4, (2, *model.starts()[0].shape))
    problem, gradient = model.problem(terms.fixed()), np.empty_like(factors)
    value = evaluate(problem, workspace(problem), factors, gradient)
    assert value == pytest.approx(dense_deviance(trials, factors), abs=1e-6)
    up, down = (dense_deviance(trials, factors + step * direction) for step in (1e-5, -1e-5))
    assert np.sum(gradient * direction) == pytest.approx((up - down) / 2e-5, abs=1e-4)


def test_reaches_the_reference_deviances(shared):
    analysis = mixed_analysis(pd.read_csv(shared / "data/simulated_mixed_model.csv"), False)
    found = dict(zip(analysis.effects.effect, analysis.effects.deviance, strict=True))
    reference = pd.read_csv(shared / "reference/simulated_mixed_model_deviance.csv", index_col=0)
    found["nothing"] = analysis.summary.deviance.item()
    assert found == pytest.approx(reference.deviance.to_dict(), abs=0.01)


@pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.ConvergenceWarning")
def test_agrees_with_statsmodels_where_sessions_are_groups():
    trials = simulated_trials(np.random.default_rng(1), 40, {"all": 40}, trials=900)
    trials["session"] = np.where(trials.participant.str[1:].astype(int) < 17, "a", "b")
    slopes = "C(strength, Sum) + p_detect"
    peer = smf.mixedlm(
        f"rt ~ C(session, Sum) * ({slopes})", trials, groups="participant", re_formula=slopes
    ).fit(reml=False, method="bfgs", gtol=1e-7)
    ours = mixed_analysis(trials, trimmed_fit=False)
    assert ours.summary.deviance.item() == pytest.approx(-2 * peer.llf, abs=0.01)
    assert ours.summary.residual_sd.item() == pytest.approx(peer.scale**0.5, rel=1e-4)
    assert not ours.summary.singular.item()
    upper = peer.cov_re.to_numpy()[np.triu_indices(4)]
    np.testing.assert_allclose(ours.random.covariance, upper, rtol=0.01, atol=5)

    def spread(first, second):
        return np.ptp([first, second, -first - second])

    intercept, session, *strength = peer.fe_params.iloc[:4]
    expected = {
        "intercept": intercept,
        "strength": spread(*strength),
        "p_detect": peer.fe_params["p_detect"],
        "session": session,
        "session:strength": spread(*peer.fe_params.filter(like=":C(strength")),
        "session:p_detect": peer.fe_params["C(session, Sum)[S.a]:p_detect"],
    }
    assert ours.effects.set_index("effect").estimate.to_dict() == pytest.approx(expected, abs=0.05)


def test_identical_participants_give_a_singular_fit():
    one = simulated_trials(np.random.default_rng(2), 1, {"all": 1})
    trials = pd.concat(one.assign(participant=name) for name in "abcdef")
    summary = mixed_analysis(trials).summary.iloc[0]
    assert summary.singular
    assert summary.deviance == pytest.approx(dense_deviance(trials, []), abs=1e-3)


def test_simulated_products_are_distributed_like_those_of_simulated_trials():
    rng = np.random.default_rng(3)
    trials = simulated_trials(rng, 3, {"a": 3, "b": 2}, trials=9).iloc[:-7]  # a cell of two trials
    factors = rng.normal(0, 0.5, (2, 4, 4))
    model = MixedModel(model_terms(trials).cells)
    fit = Fit(0, rng.normal(size=(2, 4)), factors, 4.0, True)
    gram = Gram(model.cells.products[:, :-1, :-1])
    short = np.array(
        [gram.draw(model.draw_coefficients(fit, rng), rng)[:, -1] for _ in range(4000)]
    )
    mean = np.sum(design(trials)[0] * fit.coefficients[1 * (trials.session == "b")], axis=1) / 2
    y = rng.multivariate_normal(mean, covariance(trials, factors), 4000)
    member = np.eye(5)[trials.groupby(["participant", "session"]).ngroup()]
    moments = np.einsum("st,tc,tq->scq", y, member, design(trials)[0])
    long = np.dstack([moments, y**2 @ member])
    # Random projections test the joint distribution as well as the margins.
    scale = long.std(0) + 1e-9
    for weights in rng.normal(size=(20, *scale.shape)) / scale:
        assert stats.ks_2samp(*(np.sum(x * weights, (1, 2)) for x in (short, long))).pvalue > 1e-4
