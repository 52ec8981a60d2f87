"""What notebooks pass to the API: pandas indexes, NumPy numbers, and the keys of a design."""

import numpy as np
import pandas as pd
import pytest

import recmem
from recmem.steps.job import Job

DESIGN = {"task": "old-new", "scale": 2, "trees": [{"stimulus": "old"}, {"stimulus": "new"}]}
TRUTH = {"mu": 1.5, "c1": 0.6}
COUNTS = pd.DataFrame([[10, 40, 35, 15], [12, 38, 30, 20]], columns=list("abcd"))


@pytest.mark.parametrize(
    "index", [pd.Index([101, 103], name="participant"), pd.Index(["101", "103"])], ids=str
)
def test_labels_in_the_index_name_the_participants(index):
    fits = recmem.fit("evsd", COUNTS.set_axis(index), **DESIGN).fits
    assert list(fits.participant) == ["101", "103"]


def test_numpy_numbers_count_as_plain_ones():
    plain, numpy = (recmem.simulate("evsd", TRUTH, 50, seed=s, **DESIGN) for s in (3, np.int64(3)))
    pd.testing.assert_frame_equal(plain, numpy)
    counts = COUNTS.assign(participant=[7, 8])
    study = recmem.fit("evsd", counts, keep={"participant": np.array([8])}, **DESIGN)
    assert list(study.fits.participant) == ["8"]


def test_a_reversed_scale_is_simulated_as_it_is_read():
    design = DESIGN | {"reverse": True}
    fitted = recmem.fit("evsd", recmem.simulate("evsd", TRUTH, 10**5, **design), **design)
    assert dict(fitted.parameters.set_index("parameter").estimate) == pytest.approx(TRUTH, abs=0.03)


def test_trials_by_name_are_refused():
    with pytest.raises(recmem.InputError, match="a list of 2"):
        recmem.simulate("evsd", TRUTH, {"old": 10, "new": 20}, **DESIGN)


def test_a_misspelt_tree_does_not_take_anothers_columns():
    names = [f"{tree}_{rating}" for tree in ("strong_old", "weak_old", "new") for rating in (1, 2)]
    trees = [{"stimulus": "old", "strength": s} for s in ("waek", "strong")] + [{"stimulus": "new"}]
    counts = pd.DataFrame([[5, 45, 20, 30, 40, 10]], columns=names)
    with pytest.raises(recmem.InputError, match="waek_old_1"):
        recmem.fit("evsd", counts, **DESIGN | {"trees": trees})


@pytest.fixture
def tree_model(tmp_path):
    path = tmp_path / "2ht.model"
    path.write_text("(1-Do)*(1-g)\nDo+(1-Do)*g\n\nDn+(1-Dn)*(1-g)\n(1-Dn)*g\n")
    return lambda name, *lines: recmem.load_model(path, name=name, restrictions=lines)


@pytest.mark.parametrize(
    ("lines", "df"),
    [
        (["# unbiased", "Dn = Do", "g=0.5"], [1, 1]),
        (["Do = Dn = 0.5"], [1, 1]),
        (["# the same", "Dn = Do"], []),
        (["g = 0.5"], []),
    ],
)
def test_further_restrictions_are_nested_however_they_are_written(tree_model, lines, df):
    models = [tree_model("general", "# base", "Do=Dn"), tree_model("other", *lines)]
    assert list(recmem.fit(models, COUNTS).nested_tests.df) == df


def test_equated_parameters_share_their_bound(tree_model):
    estimates = recmem.fit(tree_model("high", "Do = Dn > 0.6"), COUNTS[:1]).parameters
    assert set(estimates[estimates.flag == "bound"].parameter) == {"Do", "Dn"}


def test_simulating_checks_the_names_in_restrictions():
    model = recmem.load_model("evsd", restrictions=["muu = 1"])
    with pytest.raises(recmem.InputError, match="Did you mean mu"):
        recmem.simulate(model, TRUTH, 10, **DESIGN)


def test_the_planner_does_not_carry_a_criterion_to_another_scale():
    models = ["2htm", recmem.load_model("evsd", restrictions=["c1 = 0.6"])]
    with pytest.raises(recmem.InputError, match="restricts 'c1'"):
        recmem.fit(models, COUNTS, **DESIGN).planning(scale=4)


def test_p_detect_comes_from_the_plain_2htm_wherever_it_is_listed():
    first, second = (
        recmem.load_study(example={"participants": 1}, models=models).rt_trials.p_detect
        for models in (["2htm"], ["2htm-dn0", "2htm"])
    )
    np.testing.assert_allclose(first, second, atol=1e-3)


def test_other_settings_of_one_analysis_repeat_no_job_of_another(monkeypatch):
    design = {"task": "old-new", "scale": 2, "trees": [{"stimulus": "old"}, {"stimulus": "new"}]}
    counts = recmem.simulate("evsd", {"mu": 1, "c1": 0.5}, 50, 6, **design)
    study = recmem.fit("evsd", counts, population={"draws": 50, "most_draws": 50}, **design)
    study.verdict(replicates=5)
    ran, run = [], Job.run
    monkeypatch.setattr(Job, "run", lambda job, load: ran.append(job.name) or run(job, load))
    study.verdict(replicates=6)
    assert {name.partition("/")[0] for name in ran} == {"reference", "reference_tables"}
