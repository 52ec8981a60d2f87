import pandas as pd
import pytest

from recmem.base.errors import InputError
from recmem.base.settings import read_yaml, validated
from recmem.data.drafts.trials import draft_trials as draft_study
from recmem.data.read import read_data
from recmem.data.source import Source


def read_study(path, data):
    values = read_yaml(path)
    keys = {key: values[key] for key in values if key in Source.model_fields}
    keys["trials" if "trials" in keys else "counts"] = data
    unit = values.get("rt", {}).get("unit", "ms")
    return read_data(validated(Source, keys, path.name), path.name, unit)


def read_shared(shared, name):
    return read_study(shared / "studies" / f"{name}.yaml", shared / "data" / f"{name}.csv")


def read_draft(data, folder):
    study = folder / "draft.yaml"
    study.write_text(draft_study(data, "my data/#1.csv"), encoding="utf-8")
    assert read_yaml(study)["trials"] == "my data/#1.csv"
    return read_study(study, data)


@pytest.mark.parametrize(
    ("name", "participants", "categories", "excluded"),
    [
        ("chen2015", 35, 30, 0),
        ("starns2012", 33, 80, 1680),
        ("matthews2019", 34, 64, 2812),
        ("hu2017", 35, 24, 0),
        ("roc6", 459, 12, 0),
        ("broeder2009", 40, 20, 0),
        ("simulated_2afc", 200, 60, 0),
    ],
)
def test_published_data(shared, name, participants, categories, excluded):
    data = read_shared(shared, name)
    assert len({dataset.participant for dataset in data.datasets}) == participants
    assert {len(dataset.counts) for dataset in data.datasets} == {categories}
    assert data.exclusions.query("not reason.str.contains('time')").trials.sum() == excluded


def test_counts_agree_with_a_cross_table(shared):
    raw = pd.read_csv(shared / "data" / "chen2015.csv")
    crossed = pd.crosstab(raw["id"], [raw["condition1"], raw["rating"]])
    for dataset in read_shared(shared, "chen2015").datasets:
        assert list(dataset.counts) == crossed.loc[dataset.participant].tolist()


@pytest.mark.parametrize("name", ["chen2015", "matthews2019", "hu2017"])
def test_a_draft_reads_published_data_as_their_study_file_does(shared, tmp_path, name):
    drafted, stated = (
        read_draft(shared / "data" / f"{name}.csv", tmp_path),
        read_shared(shared, name),
    )
    assert drafted.datasets == stated.datasets
    pd.testing.assert_frame_equal(drafted.trials, stated.trials)


def test_a_draft_of_words_for_codes(tmp_path):
    data = tmp_path / "trials.csv"
    rows = ["1;lure;no;2;0,5", "1;weak;yes;1;0,75", "1;strong;yes;2;1"]
    data.write_text("\n".join(["Subject;itemType;key: answer;conf;resp.rt", *rows]))
    trials = read_draft(data, tmp_path).trials
    assert trials[["stimulus", "strength", "rating", "rt"]].to_numpy().tolist() == [
        ["new", "", 1, 500],
        ["old", "weak", 3, 750],
        ["old", "strong", 4, 1000],
    ]


def test_a_draft_marks_what_it_cannot_guess(tmp_path):
    data = tmp_path / "trials.csv"
    data.write_text("a,b,c\nx,y,z\nu,v,w\n")
    with pytest.raises(InputError, match=r"scale: .*FILL_IN"):
        read_draft(data, tmp_path)


RATINGS = [1, 2, 3, 4, 5, 6, 2, 5]
STIMULI = ["new", "new", "old", "new", "old", "old", "new", "old"]
TEST = pd.DataFrame({"participant": "a", "item_type": STIMULI})
SAVED = {
    "PsychoPy, with practice": pd.concat(
        [
            TEST[:2].assign(**{"prac_resp.keys": [4, 6]}),
            TEST.assign(**{"test_resp.keys": RATINGS}),
        ]
    ),
    "jsPsych, counting from 0": pd.concat(
        [
            pd.DataFrame({"participant": ["a"], "trial_type": "keys", "task": "fixation"}),
            TEST.assign(trial_type="buttons", task="test", response=[r - 1 for r in RATINGS]),
        ]
    ),
    "a response beside the rating": TEST.assign(
        rating=RATINGS, response=["old" if rating > 3 else "new" for rating in RATINGS]
    ),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_draft_of_what_experiment_programs_save(tmp_path, saved):
    saved.to_csv(data := tmp_path / "trials.csv", index=False)
    (dataset,) = read_draft(data, tmp_path).datasets
    assert dataset.categories[::6] == ("old_1", "new_1")
    assert dataset.counts == (0, 0, 1, 0, 2, 1, 1, 2, 0, 1, 0, 0)


def test_a_draft_of_a_file_per_participant(tmp_path):
    for name in "ab":
        TEST.assign(rating=RATINGS).drop(columns="participant").to_csv(tmp_path / f"{name}.csv")
    assert [d.participant for d in read_draft(tmp_path / "*.csv", tmp_path).datasets] == ["a", "b"]


def test_a_draft_takes_its_scale_from_the_rows_that_it_keeps(tmp_path):
    kept = TEST.assign(rating=RATINGS, excluding="Include")
    dropped = TEST[:2].assign(rating=[0, 7], excluding="Exclude")
    pd.concat([dropped, kept]).to_csv(data := tmp_path / "trials.csv", index=False)
    assert read_draft(data, tmp_path).datasets[0].design.scale == 6


def test_a_draft_tells_the_correct_answer_from_the_given_one(tmp_path):
    rows = "participant,Given_OldOrNew,Correct_OldOrNew\np,Old,Old\np,New,Old\np,New,New\n"
    (data := tmp_path / "trials.csv").write_text(rows)
    assert read_draft(data, tmp_path).datasets[0].counts == (1, 1, 1, 0)


def test_a_draft_does_not_guess_whether_1_or_2_is_old(tmp_path):
    (data := tmp_path / "trials.csv").write_text("id,OldNew,Response\na,1,2\na,2,1\na,1,1\n")
    draft = draft_study(data, "trials.csv")
    assert "task: old-new" in draft
    assert "old: [FILL_IN]" in draft
