import numpy as np
import pandas as pd
import pytest
from rt.trials import simulated_trials
from scipy import stats

from recmem.base.packing import pack, unpack
from recmem.rt.bootstrap import bootstrap
from recmem.rt.effects import mixed_analysis
from recmem.rt.significance import SAMPLE_COLUMNS, with_bootstrap
from recmem.rt.trimming import trimmed


@pytest.fixture(scope="module")
def analysis():
    return mixed_analysis(simulated_trials(np.random.default_rng(1), strength_effect=150))


def test_a_direct_effect_of_strength_is_found(analysis):
    samples = pd.DataFrame(bootstrap(analysis.nulls, range(199), seed=1), columns=SAMPLE_COLUMNS)
    effects = with_bootstrap(analysis.effects, samples).set_index("effect")
    assert effects.p_bootstrap["strength"] < 0.05
    assert effects.estimate["strength"] == pytest.approx(150, abs=60)
    assert effects.estimate["p_detect"] == pytest.approx(-650, abs=130)
    assert samples.converged.all()
    # The samples come from the null, so they are roughly χ² however large the observed effect.
    for effect, own in samples.groupby("effect"):
        assert stats.kstest(own.chi2, stats.chi2(effects.df[effect]).cdf).statistic < 0.15


def test_samples_do_not_depend_on_their_shard(analysis):
    loaded = unpack(pack(analysis.nulls))
    whole = list(bootstrap(analysis.nulls, range(6), seed=1))
    later, earlier = (list(bootstrap(loaded, part, seed=1)) for part in (range(2, 6), range(2)))
    assert whole == earlier + later
    assert len({chi2 for _, _, chi2, _ in whole}) == 18
    assert list(bootstrap(loaded, range(2), seed=2)) != earlier


def test_the_observed_value_counts_as_a_sample():
    effects = pd.DataFrame({"effect": ["intercept", "strength"], "chi2": [9, 2.0], "p": 0.5})
    rows = [("strength", n, chi2, chi2 > 0) for n, chi2 in enumerate([0, 1.0, 2.0, 3.0])]
    result = with_bootstrap(effects, pd.DataFrame(rows, columns=SAMPLE_COLUMNS))
    np.testing.assert_array_equal(result.p_bootstrap, [np.nan, 3 / 5])
    assert list(result.bootstrap_unconverged) == [0, 1]


def test_trimming_is_by_each_participants_own_log_rts():
    quick, slow = [400, 500] * 20, [4000, 5000] * 20
    trials = pd.DataFrame(
        [("quick", rt) for rt in [*quick, 0, 199, 4000]]
        + [("slow", rt) for rt in [*slow, 400]]
        + [("once", 200)],
        columns=["participant", "rt"],
    )
    assert list(trimmed(trials).rt) == [*quick, *slow, 200]


def test_the_trimmed_fit_is_rid_of_outliers():
    trials = simulated_trials(np.random.default_rng(2))
    clean = mixed_analysis(trials).effects.set_index("effect").estimate_trimmed["p_detect"]
    trials.loc[trials.p_detect.nlargest(20).index, "rt"] = 200_000
    row = mixed_analysis(trials).effects.set_index("effect").loc["p_detect"]
    assert row.estimate > 0
    assert row.estimate_trimmed == pytest.approx(clean, abs=30)


@pytest.mark.parametrize(
    ("keep", "formula", "df"),
    [
        (
            "session == 'word'",
            "rt ~ strength + p_detect + (strength + p_detect | participant)",
            {"intercept": 1, "strength": 2, "p_detect": 1},
        ),
        (
            "strength == 'weak' and (session == 'word') == (participant < 'p4')",
            "rt ~ session * p_detect + (p_detect | participant)",
            {"intercept": 1, "p_detect": 1, "session": 1, "session:p_detect": 1},
        ),
        (
            "session == 'word' or strength != 'weak'",
            "rt ~ session * (strength + p_detect) + (strength + p_detect | participant)"
            " + (strength + p_detect | participant:session)",
            {"intercept": 0, "strength": 1, "p_detect": 1}
            | {"session": 0, "session:strength": 1, "session:p_detect": 1},
        ),
    ],
)
def test_the_terms_follow_the_design(keep, formula, df):
    result = mixed_analysis(simulated_trials(np.random.default_rng(3), 10, trials=60).query(keep))
    effects = result.effects.set_index("effect")
    assert result.summary.formula[0] == formula
    assert effects.df.to_dict() == df
    assert (effects.p.isna() == (effects.df == 0)).all()
    assert (effects.estimate.isna() == (effects.df == 0)).all()
