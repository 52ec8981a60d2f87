import numpy as np
import pandas as pd
import pytest
from designs import design_of, keys_of
from scipy import stats

import recmem
from recmem.analyses.fia.section import fia_section
from recmem.analyses.power.section import power_section
from recmem.analyses.power.settings import PowerSettings
from recmem.base.errors import InputError
from recmem.models.lineup import Lineup
from recmem.presentation.results import Results

TRUTH = {"a": 0.5, "b": 0.65}


@pytest.fixture
def coins(tmp_path):
    (path := tmp_path / "coins.model").write_text("a\n1 - a\n\nb\n1 - b\n")
    return [
        {"name": "two", "file": str(path)},
        {"name": "one", "file": str(path), "restrictions": ["a = b"]},
    ]


def power(models, /, **settings):
    return recmem.load_study(models=models, power=settings).power()["power"]


def g2_of_equal(shares, trials):
    table = np.array([shares, 1 - np.array(shares)]) * trials
    return stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


def test_multitrees_example(shared, monkeypatch):
    monkeypatch.chdir(shared / "collection")
    study = recmem.load_study("bayen1990.yaml")
    now, needed = study.power(between="r", target=0.95)["power"].itertuples()
    assert (now.trials, now.total_trials, needed.total_trials) == (400, 1600, 5521)
    assert now.power == pytest.approx(0.49238, abs=5e-5)
    printed = {"c": [0.41563, 0.44813], "r": [0.25263, 0.50209], "u": [0.15793, 0.25431]}
    stated = study.power(between="r", parameters=printed, samples=0)["power"]
    assert stated.power[0] == pytest.approx(0.49238, abs=5e-6)
    assert now.simulated_power == pytest.approx(now.power, abs=0.035)


def test_two_proportions_with_unequal_trees(coins):
    given, needed = power(
        coins, parameters=TRUTH, trials=150, weights=[1, 2], target=0.9, alpha=0.01
    ).itertuples()
    shift, critical = g2_of_equal([0.5, 0.65], [100, 200]), stats.chi2.isf(0.01, 1)
    assert given.power == pytest.approx(stats.ncx2.sf(critical, 1, shift), abs=1e-6)
    short, enough = stats.ncx2.sf(
        critical, 1, shift / 300 * (needed.total_trials - np.array([1, 0]))
    )
    assert short < 0.9 <= enough
    for row in (given, needed):
        assert row.simulated_power == pytest.approx(row.power, abs=0.035)
        assert row.simulated_alpha == pytest.approx(0.01, abs=0.008)


def test_stated_values_of_three_groups(coins):
    values = {"a": [0.3, 0.4, 0.5], "b": 0.2}
    (row,) = power(coins, between="a", parameters=values, trials=80, samples=0).itertuples()
    assert row.df == 2
    assert row.noncentrality == pytest.approx(g2_of_equal(values["a"], 80), abs=1e-5)


def test_a_symbol_stands_for_every_strength_of_a_family():
    values = {"mu_a": [1, 1.3], "mu_b": [2, 2.3], "sigma": 1.2, "c1": 0, "c2": 0.7, "c3": 1.4}
    settings = {"models": "uvsd", "between": "mu", "parameters": values, "samples": 500}
    study = recmem.load_study(power=settings, **keys_of(design_of("old-new", 4, ("a", "b"))))
    (row,) = study.power()["power"].itertuples()
    assert row.df == 2
    assert row.lower - 0.02 < 0.8 < row.upper + 0.02


def test_no_trials_detect_a_restriction_that_is_true(coins):
    settings = {"parameters": {"a": 0.4, "b": 0.4}, "trials": 50, "target": 0.8, "samples": 0}
    tables = recmem.load_study(models=coins, power=settings).power()
    assert tables["power"].power[0] == pytest.approx(0.05)
    results = Results(tables, {}, Lineup(()), {"power": PowerSettings(**settings)})
    assert "No number of trials gives a power of .80" in power_section(results).blocks[1][1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"models": ["two", "one"], "parameters": {"a": 0.5}}, "two is not nested in one"),
        ({"models": "two"}, r"as \[restricted, general\]"),
        ({"models": ["one", "three"]}, "names 'three'"),
        ({"parameters": {}}, "must give the true values of two"),
        ({"parameters": {"a": [0.4, 0.5], "b": 0.5}}, "has a list of values"),
        ({"between": "a"}, "two or more groups"),
        ({"between": "c"}, "no parameter 'c'"),
        ({"weights": [1, 2, 3]}, "each of 2 trees"),
        ({"target": 0.05}, "above 'alpha'"),
    ],
)
def test_mistakes(coins, settings, message):
    with pytest.raises(InputError, match=message):
        power(coins, **{"parameters": TRUTH} | settings)


def test_an_order_has_no_chi_square(coins):
    coins[1]["restrictions"] = ["b < a"]
    with pytest.raises(InputError, match="χ² does not apply"):
        power(coins, parameters=TRUTH)


def test_fia_says_when_it_has_too_few_trials(coins):
    """With a = 0.5 and b in a narrow range, FIA's penalty is below 0 until N′."""
    coins[0] |= {"bounds": {"b": [0.45, 0.55]}, "restrictions": ["a = 0.5"]}
    coins[1] |= {"restrictions": ["b = a = 0.5"]}
    counts = pd.DataFrame([[50] * 4, [500] * 4], columns=list("wxyz"))
    fia = recmem.fit(coins, counts).fia
    volume = 2 * (np.arcsin(0.55**0.5) - np.arcsin(0.45**0.5)) * 0.5**0.5
    restricted = fia[fia.model == "one"]
    np.testing.assert_allclose(restricted.least_trials, 2 * np.pi / volume**2, rtol=0.005)
    assert list(fia.flag != "") == [False, True, False, False]
    sentences, _ = fia_section(Results({"fia": fia}, {}, Lineup(()), {})).blocks
    assert sentences[0].startswith("For 1 of 2 participants FIA charges one more than two")
    assert not fia_section(Results({"fia": fia[2:]}, {}, Lineup(()), {})).blocks
