import numpy as np
import pandas as pd
import pytest
from network.plain import layer
from scipy import stats
from scipy.spatial.distance import cdist

from recmem.network.error_tables import curve_rows, error_tests, final_errors
from recmem.network.matching import matching_tests
from recmem.network.material import distorted_base
from recmem.network.net2 import learning_curve
from recmem.network.refresh import ListSequence, pseudo_items, retention
from recmem.network.retention_table import final_retention
from recmem.network.settings import Learning, Net2, NetworkSettings


def target_advantage(base):
    target, control = learning_curve(base, Learning(), Net2(), seed=1, replication=1)[-1]
    return control - target


def test_pseudo_patterns_favour_targets_and_distorted_patterns_controls(paper_base, paper_items):
    assert 0.09 < target_advantage(paper_base) < 0.13
    distorted, _ = distorted_base(paper_items, "A", NetworkSettings(), seed=1)
    assert -0.010 < target_advantage(distorted) < -0.002


def test_the_f_test_is_that_of_the_mean_difference_within_bases():
    curves = np.random.default_rng(1).normal([0.1, 0.11], 0.01, (2, 12, 3, 2))
    parts = [curve_rows("pseudo", "AB"[at], np.arange(1, 13), curves[at]) for at in range(2)]
    test = error_tests(final_errors(pd.concat(parts))).set_index("effect").loc["list"]
    differences = np.diff(curves[:, :, -1])[..., 0]
    expected = 24 * differences.mean() ** 2 / differences.var(axis=1, ddof=1).mean()
    assert (test.df_effect, test.df_error, test.f) == pytest.approx((1, 22, expected))


def test_matching_models_equal_the_papers_equations(paper_base):
    traces = {"exemplar": paper_base.patterns, "centroid": [paper_base.patterns.mean(axis=0)]}
    for row in matching_tests(paper_base, [1, 7.5, 100]):
        target, control = (
            np.mean((1 - cdist(items, traces[row["model"]]) / 13) ** row["gamma"], axis=1)
            for items in (paper_base.targets, paper_base.controls)
        )
        expected = stats.ttest_ind(target, control)
        assert (row["t"], row["p"]) == pytest.approx((expected.statistic, expected.pvalue), 1e-5)
        assert np.exp(row["target_log_similarity"]) == pytest.approx(target.mean(), 1e-6, 0)


def test_matching_stays_finite_where_similarities_underflow(paper_base):
    rows = pd.DataFrame(matching_tests(paper_base, [1_000, 1e6]))
    assert np.isfinite(rows.select_dtypes("number")).all(axis=None)
    assert (rows.t != 0).all()


def test_a_pseudo_item_pairs_an_input_with_the_networks_answer(paper_net1):
    inputs, outputs = pseudo_items(paper_net1, 21, 5, np.random.default_rng(1))
    assert inputs.shape == (21, 169)
    expected = layer(paper_net1.output, layer(paper_net1.hidden, inputs))
    np.testing.assert_allclose(outputs, expected, atol=1e-4)


def test_both_kinds_of_rehearsal_retain_the_first_list(paper_net1, paper_items):
    sequence = ListSequence(paper_net1, *paper_items.opposed("A"), NetworkSettings())
    final = final_retention(pd.DataFrame(retention(sequence, 1, "A")))
    rehearsed = final.loc[["stored", "reverberating"]]
    assert (rehearsed.first_rms < 0.8 * final.first_rms["none"]).all()
    assert (rehearsed.first_rms < 0.85 * rehearsed.unrehearsed_rms).all()
    assert (rehearsed.second_identified > 0.95).all()
