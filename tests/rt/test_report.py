"""From trials to the report's section, through the files that the rules pass on."""

import re

import numpy as np
import pandas as pd
import pytest
from rt.trials import simulated_trials

from recmem.models.lineup import Lineup
from recmem.models.recipe import Recipe
from recmem.presentation.blocks import Table
from recmem.presentation.page import page
from recmem.presentation.results import Results
from recmem.presentation.style import rendered
from recmem.rt.bootstrap import bootstrap
from recmem.rt.effects import mixed_analysis
from recmem.rt.figure import draw_rt_by_state
from recmem.rt.means import describe
from recmem.rt.section import rt_section
from recmem.rt.settings import RtSettings
from recmem.rt.significance import SAMPLE_COLUMNS, with_bootstrap
from recmem.tidy import read_csv, write_csv

NOTE = "Simulated data."


def report(trials, folder, samples=0, has_p_detect=True):
    def saved(table):
        write_csv(table, path := folder / "table.csv")
        return read_csv(path)

    trials = saved(trials)
    own = describe(trials)
    tables = {"rt_means": saved(own.means), "rt_anova": saved(own.anova), "rt_remarks": own.remarks}
    (png := folder / "figure.png").write_bytes(
        rendered(draw_rt_by_state, NOTE, states=saved(own.states))[0]
    )
    if has_p_detect:
        analysis = mixed_analysis(trials)
        rows = bootstrap(analysis.nulls, range(samples), seed=1) if analysis.nulls else []
        effects = with_bootstrap(analysis.effects, pd.DataFrame(rows, columns=SAMPLE_COLUMNS))
        tables |= {"rt_effects": saved(effects), "rt_model": saved(analysis.summary)}
    lineup = Lineup((Recipe("2htm", "2htm"),))
    results = Results(tables, {"figure7_rt": png}, lineup, {"rt": RtSettings()}, note=NOTE)
    section = rt_section(results)
    assert all(NOTE in block.note for block in section.blocks if isinstance(block, Table))
    lines = page("Test", [section]).splitlines()
    return "\n".join(line for line in lines if not line.startswith("<img"))


@pytest.fixture
def trials():
    return simulated_trials(np.random.default_rng(1), 10, trials=90)


@pytest.mark.parametrize(
    ("effect", "verdict"), [(0, "does not establish it"), (500, "speaks against conditional")]
)
def test_the_verdict_follows_the_truth(effect, verdict, tmp_path):
    page = report(simulated_trials(np.random.default_rng(2), strength_effect=effect), tmp_path, 39)
    assert verdict in page
    assert "from 39 parametric-bootstrap samples" in page
    assert "no support for discrete states" in page


def test_a_disagreement_with_the_trimmed_fit_is_named(trials, tmp_path):
    trials.loc[trials.p_detect.nlargest(3).index, "rt"] = 200_000
    assert "detection probability is significant after trimming" in report(trials, tmp_path)


DEGENERATE = {
    "no trial has a response time": lambda t: t.iloc[:0],
    "needs at least two participants": lambda t: t[t.participant == "p1"],
    "two participants with response times and p_detect": lambda t: t.assign(p_detect=np.nan),
    "p_detect does not vary": lambda t: t.assign(p_detect=0.3 * (t.strength != "new")),
    "response times do not vary": lambda t: t.assign(rt=500),
    "one strength only": lambda t: t[t.strength == "weak"],
    "intercept and session cannot be tested": lambda t: t.query(
        "session == 'word' or strength != 'weak'"
    ),
    "Another 180 trials": lambda t: t.assign(p_detect=t.p_detect.where(t.participant != "p1")),
    "cannot be fitted to the rest": lambda t: t.assign(rt=t.rt / 100),
    "at every strength": lambda t: t.assign(strength=np.where(t.participant < "p5", "a", "b")),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("reason", DEGENERATE)
def test_what_cannot_be_computed_is_explained(trials, reason, tmp_path):
    page = report(DEGENERATE[reason](trials), tmp_path, samples=2)
    assert reason in page
    assert "nan" not in page.replace("<", " ").replace(">", " ").split()


def test_without_detection_probabilities_the_anova_remains(trials, tmp_path):
    page = report(trials.assign(p_detect=np.nan), tmp_path, has_p_detect=False)
    assert "effect of study strength was significant, F(" in page
    assert "(Table 2) are left out" in page
    assert re.search(r"η²G = \.\d\d, η²p = \.\d\d", page)


def test_a_session_for_each_person_is_cut_short_in_the_figure(trials, tmp_path):
    page = report(trials.assign(session=trials.participant), tmp_path, has_p_detect=False)
    assert "Only the first 8 of 10 sessions are shown" in page


def test_labels_stay_text(trials, tmp_path):
    labels = {"word": "<b>", "picture": "007", "weak": "=1+1", "strong": "50%_$", "new": "NA"}
    page = report(trials.replace(labels), tmp_path)
    for text in ("In session &lt;b&gt;,", "In session 007,", "(=1+1)", "(50%_$)", "(NA)"):
        assert text in page
