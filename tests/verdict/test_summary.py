"""The summary across studies, on made-up rows."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from recmem.analyses.summary.declaration import _is_simulated
from recmem.analyses.summary.figure import draw_forest
from recmem.analyses.summary.page import index_page
from recmem.analyses.summary.pooled import pooled_table
from recmem.analyses.summary.studies import COLUMNS, _slope
from recmem.presentation.style import rendered
from recmem.steps.loaded_study import LoadedStudy
from recmem.study.settings import Study

SLOPES = [0.6, 0.7, 0.9, 0.8]


@pytest.fixture
def studies():
    table = pd.DataFrame({"study": ["a", "b c", "<i>", "$d$"], "zroc_slope": SLOPES})
    table = table.assign(session="all", simulated=False, participants=20, zroc_slope_se=0.03)
    table = table.assign(first="2htm", second="uvsd", verdict="second", nearer="uvsd")
    table = table.assign(families="2htm and uvsd", difference=SLOPES, difference_se=0.1)
    return table.assign(report=table.study + "/report.html").reindex(columns=COLUMNS)


def summary(studies):
    return pooled_table(studies).query("study == '' and measure == 'zroc_slope'").iloc[0]


def test_with_equal_errors_the_summary_is_a_t_interval(studies):
    row, limits = summary(studies), stats.ttest_1samp(SLOPES, 0).confidence_interval()
    assert (row.estimate, row.lower, row.upper) == pytest.approx((0.75, *limits), abs=1e-4)
    assert row.tau**2 == pytest.approx(np.var(SLOPES, ddof=1) - 0.03**2, abs=1e-5)


def test_a_simulated_study_or_a_second_session_adds_no_weight(studies):
    more = [studies[:1].assign(study="made up", simulated=True, zroc_slope=3), studies[:1]]
    pd.testing.assert_series_equal(summary(pd.concat([studies, *more])), summary(studies))


@pytest.mark.parametrize(
    ("name", "keys", "expected"),
    [
        ("a", {"counts": "simulated/real.csv"}, False),
        ("a", {"counts": "data/Simulated_2.csv"}, True),
        ("simulated_driving", {"counts": "x.csv", "simulated": False}, False),
        ("a", {"example": True}, True),
    ],
)
def test_what_counts_as_simulated(name, keys, expected):
    assert _is_simulated(LoadedStudy(name, "", Study(**keys), None, 1, ())) == expected


def test_a_slope_far_out_moves_nothing():
    slopes = np.random.default_rng(1).normal(0.8, 0.1, 40)
    roc = pd.DataFrame({"group": "all", "participant": range(40), "zroc_slope": slopes})
    assert _slope(roc)["zroc_slope"] == pytest.approx(stats.trim_mean(slopes, 0.2))
    assert _slope(roc.replace({slopes.max(): 900})) == _slope(roc)


def test_the_index_links_every_report_and_keeps_names_as_text(studies, tmp_path):
    pooled = pooled_table(studies)
    (png := tmp_path / "forest.png").write_bytes(rendered(draw_forest, pooled=pooled)[0])
    page = index_page({"studies": studies, "pooled": pooled, "forest.png": png}, ["gone"], True)
    links = set(re.findall(r'href="([^#"]+)/report.html"', page))
    assert links == {"a", "b%20c", "%3Ci%3E", "%24d%24", "network"}
    assert "&lt;i&gt;</a>" in page and "“UVSD” in 4" in page and "gone" in page
