from io import BytesIO

import numpy as np
import pytest
from network.plain import obeys_rules
from PIL import Image

from recmem.base.errors import InputError
from recmem.network.settings import Stimuli
from recmem.network.stimulus_images import stimulus_images
from recmem.network.trial_list import Experiment, plan_experiment


@pytest.fixture(scope="module")
def experiment(paper_base):
    return plan_experiment(paper_base, 0.15, Stimuli(), seed=1)


def test_the_trials_are_the_papers(experiment):
    trials = experiment.trials
    assert list(trials.groupby("phase", sort=False).size()) == [500, 3000, 8, 32, 12, 106]
    assert trials.groupby(["phase", "duration_ms", "interval_ms"]).size().to_dict() == {
        ("exposure_warm_up", 400, 0): 500,
        ("exposure", 400, 0): 3000,
        **{("judgment_example", ms, 1300): 4 for ms in (200, 250)},
        **{("judgment_feedback", ms, 1300): 16 for ms in (200, 250)},
        **{("judgment_closer", ms, 1300): 6 for ms in (200, 230)},
        ("test", 200, 1300): 106,
    }
    assert list(trials.groupby("phase", sort=False).cross.sum()) == [45, 270, 0, 0, 0, 0]
    assert list(trials.phase[trials.feedback == 1]) == ["judgment_feedback"] * 32
    practice = trials[trials.phase.str.startswith("judgment")]
    assert ((practice.correct_response == "long") == (practice.duration_ms > 200)).all()
    assert not trials.duplicated(["phase", "stimulus"]).any()


def test_items_appear_only_at_test_with_their_roles(experiment, paper_items):
    trials = experiment.trials
    assert (trials.stimulus.str.startswith("item") == (trials.phase == "test")).all()
    for role, items in zip(("target", "control"), paper_items.opposed("A"), strict=True):
        names = sorted(trials.stimulus[trials.list == role])
        np.testing.assert_array_equal([experiment.stimuli[name] for name in names], items)


@pytest.mark.parametrize("phase", ["exposure_warm_up", "judgment"])
def test_each_warm_up_obeys_the_rules_exactly_and_as_displayed(experiment, paper_base, phase):
    names = experiment.trials.stimulus[experiment.trials.phase.str.startswith(phase)]
    patterns = np.array([experiment.stimuli[name] for name in names])
    assert {row.tobytes() for row in patterns} <= {row.tobytes() for row in paper_base.patterns}
    for version in (patterns, np.round(patterns * 255) / 255):
        assert obeys_rules(version, paper_base.targets, paper_base.controls)


def test_a_warm_up_longer_than_the_base_names_the_setting(paper_base):
    with pytest.raises(InputError, match=r"3,001 patterns.*network\.stimuli"):
        plan_experiment(paper_base, 0.15, Stimuli(exposure_warm_up=3001), seed=1)


def test_images_show_their_patterns_and_any_cross_where_the_list_says(experiment):
    trials = experiment.trials.groupby("cross").tail(5)
    some = Experiment(trials, {name: experiment.stimuli[name] for name in trials.stimulus})
    written, files = stimulus_images(some, (13, 13), 260, np.random.default_rng(1))
    for trial in written.itertuples():
        shown = np.asarray(
            Image.open(BytesIO(files[trial.image.removeprefix("images/")])).convert("RGB")
        )
        red = np.all(shown == (255, 0, 0), axis=2)
        expected = np.kron(some.stimuli[trial.stimulus].reshape(13, 13), np.ones((20, 20)))
        assert abs(shown[..., 1] - 255 * expected)[~red].max() <= 0.5
        assert red.any() == trial.cross
        if trial.cross:
            assert np.argwhere(red).mean(axis=0).tolist() == [trial.cross_y, trial.cross_x]


def test_items_larger_than_the_image_name_the_setting(experiment):
    with pytest.raises(InputError, match=r"network\.stimuli\.image_size"):
        stimulus_images(experiment, (13, 13), 10, np.random.default_rng(1))
