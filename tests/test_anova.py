import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from recmem.base.errors import InputError
from recmem.stats.anova import anova

# From afex 1.2.1: aov_ez("id", "y", scores([5, 8, 4]), within = c("a", "b"), between = ...).
AFEX_COLUMNS = ["df_effect", "df_error", "mse", "f", "eta2_g", "p"]
AFEX = {
    None: {
        "a": (1.7693611, 28.309777, 2.6735104, 10.775807, 0.12384442, 0.0005099294),
        "b": (1, 16, 2.5457507, 0.54844084, 0.0038566884, 0.46968478),
        "a:b": (1.3947483, 22.315973, 3.6238067, 0.43685575, 0.0060854826, 0.5807391),
    },
    "group": {
        "group": (2, 14, 11.383057, 0.17449312, 0.011700732, 0.84168138),
        "a": (1.5651554, 21.912176, 2.6854183, 9.8959782, 0.11028951, 0.0016839626),
        "group:a": (3.1303108, 21.912176, 2.6854183, 2.0036566, 0.04779794, 0.14106681),
        "b": (1, 14, 2.8265105, 0.69894699, 0.0058533253, 0.41717897),
        "group:b": (2, 14, 2.8265105, 0.20535297, 0.0034477756, 0.8167694),
        "a:b": (1.3638027, 19.093238, 4.0727204, 0.38642887, 0.0063561451, 0.60595812),
        "group:a:b": (2.7276054, 19.093238, 4.0727204, 0.27972079, 0.0091758188, 0.8216537),
    },
}


def scores(sizes):
    """Made-up scores with unequal variances, from a formula so that they never change."""
    rows = []
    people = [g for g, n in enumerate(sizes) for _ in range(n)]
    for (i, g), a, b in itertools.product(enumerate(people), range(3), range(2)):
        noise = (1 + a) * math.sin((i + 1) ** 2 * (2 * a + b + 1)) + 2 * math.cos(3 * i)
        y = 0.6 * a + 0.3 * a * g - 0.4 * b * g + noise
        rows.append((f"s{i}", f"g{g}", f"a{a}", f"b{b}", y))
    return pd.DataFrame(rows, columns=["id", "group", "a", "b", "y"])


@pytest.mark.parametrize("between", AFEX)
def test_agrees_with_afex(between):
    result = anova(scores([5, 8, 4]), "y", "id", ["a", "b"], between)
    assert list(result.effect) == list(AFEX[between])
    np.testing.assert_allclose(result[AFEX_COLUMNS], list(AFEX[between].values()), rtol=1e-6)


@given(st.integers(2, 12), st.integers(2, 12), st.integers(0, 10**6))
def test_two_by_two_effects_are_t_tests(first, second, seed):
    rng = np.random.default_rng(seed)
    groups = [rng.normal(size=(size, 2)) for size in (first, second)]
    rows = [
        (group, subject, level, y)  # both groups number their subjects from 0
        for group, values in enumerate(groups)
        for (subject, level), y in np.ndenumerate(values)
    ]
    table = pd.DataFrame(rows, columns=["group", "id", "a", "y"]).sample(frac=1, random_state=rng)
    p = anova(table, "y", "id", ["a"], "group").set_index("effect").p
    assert p["group"] == pytest.approx(stats.ttest_ind(*(g.mean(1) for g in groups)).pvalue)
    assert p["group:a"] == pytest.approx(stats.ttest_ind(*(g @ [1, -1] for g in groups)).pvalue)
    alone = anova(table[table.group == 0], "y", "id", ["a"])
    assert alone.p.item() == pytest.approx(stats.ttest_rel(*groups[0].T).pvalue)


def test_a_subject_with_a_missing_cell_is_left_out():
    table = scores([6])
    pd.testing.assert_frame_equal(
        anova(table.drop(index=0), "y", "id", ["a", "b"]),
        anova(table[table.id != "s0"], "y", "id", ["a", "b"]),
    )


@pytest.mark.parametrize(
    ("table", "between", "message"),
    [
        (scores([1]), None, "needs more ids"),
        (scores([1, 1]), "group", "needs more ids"),
        (scores([4]), "group", "two levels of group"),
        (scores([4]).query("a == 'a0'"), None, "two levels of a"),
    ],
)
def test_too_little_data_is_refused(table, between, message):
    with pytest.raises(InputError, match=message):
        anova(table, "y", "id", ["a"], between)
