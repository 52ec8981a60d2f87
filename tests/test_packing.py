import msgpack
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recmem.base.packing import KIND, pack, unpack
from recmem.data.design import Tree
from recmem.steps.cutting import _runs

atoms = st.none() | st.booleans() | st.integers(-9, 2**60) | st.floats(allow_nan=False) | st.text()
values = st.recursive(
    atoms | st.builds(Tree, st.text()),
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.tuples(atoms), inner)
    ),
)


@given(values)
def test_values_come_back_as_they_were(value):
    assert repr(unpack(pack(value))) == repr(value)


def test_arrays_and_tables_keep_their_types():
    table = pd.DataFrame({"a": ["007", None], "b": [1.5, np.nan], "c": [True, False]})
    table = table.assign(d=table.a.astype("category"), e=pd.array([1, None], "Int64"))
    again, array = unpack(pack([table, np.eye(2, 3, dtype=np.float32).T]))
    pd.testing.assert_frame_equal(again, table)
    np.testing.assert_array_equal(array, np.eye(3, 2, dtype=np.float32), strict=True)


@pytest.mark.parametrize("name", ["builtins:print", "recmem.cli:main", "recmem.cli:Path"])
def test_nothing_but_a_record_is_built(name):
    with pytest.raises(ValueError, match="not one of recmem's records"):
        unpack(msgpack.packb({KIND: [name, "x"]}))


def test_few_jobs_change_when_a_participant_goes():
    people = [f"{number:x}" for number in np.random.default_rng(1).integers(2**40, size=300)]
    runs = _runs(people, 20)
    assert [person for run in runs for person in run] == people
    assert 5 <= min(map(len, runs)) <= max(map(len, runs)) <= 20
    changed = [
        sum(run not in runs for run in _runs(people[:gone] + people[gone + 1 :], 20))
        for gone in range(len(people))
    ]
    assert np.mean(changed) < 2 < len(runs) / 10
