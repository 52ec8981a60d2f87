"""A model as a string, and counts as an array."""

import numpy as np
import pytest

import recmem

MODEL = "\n  D + (1-D)*g\n  (1-D)*(1-g)\n\n  (1-D)*g\n  D + (1-D)*(1-g)\n  "
EQN = "old hit D + (1-D)*g\nold miss (1-D)*(1-g)\nnew fa (1-D)*g\nnew cr D + (1-D)*(1-g)"


@pytest.mark.parametrize("counts", [[40, 10, 15, 35], np.array([[40.0, 10, 15, 35]] * 2)])
def test_a_string_fits_an_array(counts):
    found = recmem.fit(MODEL, counts).parameters
    assert list(found.estimate) == pytest.approx([0.5, 0.6] * np.ndim(counts), abs=1e-5)


def test_restricting_a_string_nests_it():
    fair = recmem.load_model(MODEL, name="fair", restrictions=["g = 0.5"])
    assert list(recmem.fit([MODEL, fair], [40, 10, 15, 35]).nested_tests.ties) == ["g = 0.5"]


def test_an_array_is_not_sorted_in_silence():
    with pytest.raises(recmem.InputError, match="sort them as 'cr', 'fa', 'hit', 'miss'"):
        recmem.fit(EQN, [40, 10, 15, 35])
    found = recmem.fit(recmem.load_model(EQN, order="tree"), [35, 15, 40, 10]).parameters
    assert list(found.estimate) == pytest.approx([0.5, 0.6], abs=1e-5)


@pytest.mark.parametrize("counts", [[[1, 2, 3, 4], [1, 2]], np.ones((2, 2, 4)), [], [1, -2, 3, 4]])
def test_a_bad_array_gets_a_message(counts):
    with pytest.raises(recmem.InputError):
        recmem.fit(MODEL, counts)
