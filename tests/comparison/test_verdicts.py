import numpy as np
import pandas as pd
import pytest
from designs import DETECTION, PICTURE, THRESHOLD, keys_of

import recmem
from recmem.base.errors import InputError

KEYS = keys_of(PICTURE)


@pytest.fixture(scope="module")
def example():
    return recmem.load_study(example={"participants": 12})


@pytest.mark.parametrize(
    ("truth", "values", "sign"), [("2htm", THRESHOLD, -1), ("uvsd", DETECTION, 1)]
)
def test_the_generating_model_wins(truth, values, sign):
    counts = recmem.simulate(truth, values, 200, 30, **KEYS)
    pair = recmem.fit(["2htm", "uvsd"], counts, **KEYS).compare()["comparisons"].iloc[0]
    assert sign * (pair.second_wins - pair.first_wins) > 15
    assert sign * pair.difference > 0
    assert pair.p < 0.001


def test_selective_influence_has_the_papers_df_and_finds_the_truth(example):
    summary = (
        example.compare()["nested_summary"]
        .query("session == 'word'")
        .set_index(["restricted", "general"])
    )
    memory, rest = summary.loc["2htm", "2htm-unshared"], summary.loc["2htm-shared", "2htm"]
    assert (memory.df, rest.df) == (3 * 12, 5 * 12)
    assert memory.delta_g2 < memory.critical_value  # the example's conditions share their memory,
    assert rest.delta_g2 > rest.critical_value  # but not their way of answering


def test_a_general_model_never_fits_worse(example):
    g2 = example.fits.set_index(["session", "participant", "model"]).g2
    for test in example.nested_tests.itertuples():
        restricted, general = (
            g2[test.session, test.participant, m] for m in (test.restricted, test.general)
        )
        assert general <= restricted + 1e-6


def test_chi_square_is_withheld_where_it_does_not_apply(example):
    tests = example.nested_tests.query("restricted == '2htm-dn0'")
    assert tests.flag.str.contains("not identified").all()
    assert tests.p.isna().all()
    assert example.nested_tests.query("restricted == 'evsd'").p.notna().all()


def test_sessions_are_joined_for_those_who_took_both(example):
    joint = example.compare()["comparisons"].query("joint").iloc[0]
    aic = example.fits.query("participant != 'p11'").groupby("model").aic.sum()
    assert joint.participants == 11
    assert joint.difference == pytest.approx(aic["2htm"] - aic["uvsd"])


def test_a_participant_does_not_depend_on_the_others(example):
    fewer = recmem.load_study(example={"participants": 2})
    ours = example.fits[example.fits.participant <= "p02"].reset_index(drop=True)
    pd.testing.assert_frame_equal(fewer.fits, ours, check_exact=True)


def test_nesting_between_files_with_other_names(tmp_path):
    texts = {
        "two": "a\n1-a\n\nb\n1-b\n",
        "one": "p\n1-p\n\np\n1-p\n",
        "other": "p\n1-p\n\n1-p\np\n",
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.model").write_text(text)
    models = [recmem.load_model(tmp_path / f"{name}.model") for name in texts]
    counts = pd.DataFrame([[30, 10, 10, 30]]).add_prefix("c")
    (test,) = recmem.fit(models, counts, nested=[["one", "two"]]).nested_tests.itertuples()
    assert (test.df, test.flag) == (1, "")
    assert test.delta_g2 == pytest.approx(120 * np.log(1.5) + 40 * np.log(0.5))
    for wrong in (["two", "one"], ["one", "other"]):
        with pytest.raises(InputError, match="is not nested in"):
            print(recmem.fit(models, counts, nested=[wrong]).fits)
