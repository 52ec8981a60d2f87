"""Simulated studies that can be read, but whose answers or rows are not what they seem."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml
from data.studies import read_draft

from recmem.base.errors import InputError
from recmem.base.settings import validated
from recmem.study.settings import Study


def simulated(people=12, mu=1.4, seed=0):
    person, trial = np.divmod(np.arange(people * 120), 120)
    old = trial % 2
    strength = np.random.default_rng(seed).normal(mu * old, 1 + 0.25 * old)
    rating = 1 + np.searchsorted([-0.5, 0.1, 0.7, 1.2, 1.8], strength)
    stimulus = np.where(old, "old", "new")
    return pd.DataFrame({"participant": person + 1, "stimulus": stimulus, "rating": rating})


def two_steps(table, numbers):
    sure = np.array(numbers)[(table.rating - 3.5).abs().astype(int)]
    response = np.where(table.rating > 3, "old", "new")
    return table.drop(columns="rating").assign(response=response, confidence=sure)


def flipped(table, people):
    return table.assign(rating=table.rating.mask(table.participant <= people, 7 - table.rating))


def renumbered(table, numbers):
    return table.assign(rating=np.array(numbers)[table.rating - 1])


@pytest.mark.parametrize(
    ("form", "keys"),
    [
        (lambda t: two_steps(t, (3, 2, 1)), {}),
        (lambda t: two_steps(t, (2, 1, 0)), {"lowest": 0}),
        (lambda t: renumbered(t, (3, 2, 1, 6, 5, 4)), {}),
        (lambda t: renumbered(t, (4, 5, 6, 1, 2, 3)), {"reverse": True}),
    ],
)
def test_confidence_in_the_wrong_order_stops_with_the_line_that_mends_it(read, form, keys):
    table = simulated()
    with pytest.raises(InputError, match="accuracy falls as confidence rises") as error:
        read(form(table).to_csv(index=False), scale=6, **keys)
    mended, confirmed = map(yaml.safe_load, re.findall("'(codes: .*?)'", str(error.value)))
    assert list(read(None, scale=6, **keys, **mended).trials.rating) == list(table.rating)
    inverted = renumbered(table, (3, 2, 1, 6, 5, 4))
    assert list(read(None, scale=6, **keys, **confirmed).trials.rating) == list(inverted.rating)


def test_a_slider_of_confidence_in_the_wrong_order_has_to_be_confirmed(read):
    with pytest.raises(InputError, match=r"accuracy falls.*confirm_scale"):
        read(two_steps(simulated(), (90, 40, 5)).to_csv(index=False), scale=6, bins="quantiles")
    assert read(None, scale=6, bins="quantiles", confirm_scale=True).datasets


@pytest.mark.parametrize("numbers", [(3, 2, 1), (2, 1, 0), (100, 75, 50), (1, 2, 3)])
def test_a_draft_finds_which_confidence_is_the_surest(tmp_path, numbers):
    two_steps(table := simulated(), numbers).to_csv(path := tmp_path / "t.csv", index=False)
    assert list(read_draft(path, tmp_path).trials.rating) == list(table.rating)


@pytest.mark.parametrize("mu", [0, 0.3, 3])
def test_weak_or_strong_memory_is_no_wrong_order(read, mu):
    assert read(two_steps(simulated(60, mu), (1, 2, 3)).to_csv(index=False), scale=6).datasets


def test_people_who_answer_the_other_way_round_stop_a_study_unless_they_are_few(read):
    assert len(read(flipped(simulated(16), 2).to_csv(index=False), scale=6).datasets) == 16
    with pytest.raises(InputError, match=r"5 participants .*'1', '2', '3', '4', '5'.* 11 are"):
        read(flipped(simulated(16), 5).to_csv(index=False), scale=6)
    with pytest.raises(InputError, match=r"11 participants .*counterbalanced"):
        read(None, scale=6, reverse=True)
    assert len(read(None, scale=6, exclude={"auc_below": 0.5}).datasets) == 11
    assert len(read(None, scale=6, reverse=False).datasets) == 16


@pytest.mark.parametrize("columns", [{}, {"strength": "encoding"}])
def test_keep_does_not_lose_every_new_item_by_accident(read, columns):
    text = "participant,stimulus,rating,encoding\na,old,4,deep\na,old,3,shallow\na,new,1,\n"
    with pytest.raises(InputError, match=r"every new item.*keep: {encoding: \['deep', ''\]}"):
        read(text, columns=columns, keep={"encoding": ["deep"]})
    assert len(read(None, columns=columns, keep={"encoding": ["deep", ""]}).trials) == 2
    assert (
        len(read(None, columns=columns, keep={"encoding": "deep", "stimulus": "old"}).trials) == 1
    )


def test_the_stimulus_is_no_factor():
    def study(role, **keys):
        keys |= {"trials": "t.csv", "task": "old-new", "scale": 6}
        return validated(Study, keys | {"columns": {"stimulus": "Type", role: "type"}}, "s.yaml")

    for role in ("condition", "group", "session"):
        with pytest.raises(InputError, match=f"'Type' is the stimulus.*columns.{role}"):
            study(role)
    assert study("strength")
    assert study("condition", models=[{"name": "mine", "file": "mine.model"}])
