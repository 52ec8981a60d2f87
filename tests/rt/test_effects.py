import numpy as np
import pandas as pd
import pytest
from rt.trials import simulated_trials

from recmem.rt.effects import mixed_analysis
from recmem.rt.trimming import trimmed


def test_the_effects_are_recovered():
    trials = simulated_trials(np.random.default_rng(1), strength_effect=150)
    estimates = mixed_analysis(trials, False).effects.set_index("effect").estimate
    assert estimates["strength"] == pytest.approx(150, abs=60)
    assert estimates["p_detect"] == pytest.approx(-650, abs=130)


@pytest.mark.parametrize(
    ("together", "reason"), [(1, "no two participants share a session"), (2, "124 fixed effects")]
)
def test_sessions_that_stand_for_people_are_refused(together, reason):
    trials = simulated_trials(np.random.default_rng(1), 62, {"all": 62}, trials=30)
    trials["session"] = trials.participant.str[1:].astype(int) // together
    (left_out,) = mixed_analysis(trials).summary.left_out
    assert reason in left_out and "remove that key" in left_out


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
