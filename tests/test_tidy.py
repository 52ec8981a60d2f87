import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recmem.tidy import read_csv, write_csv

AWKWARD = ["007", "7", "NA", "=1+1", "'=1+1", "-3", "@x", "a,b", 'say "x"', "Müller"]


def test_formulas_are_inert_and_numbers_are_not_touched(tmp_path):
    write_csv(pd.DataFrame({"participant": ["=1+1", "-3"], "g2": [-0.1, 2.0]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "participant,g2\n'=1+1,-0.1\n-3,2.0\n"


@given(st.lists(st.sampled_from(AWKWARD) | st.text("a=' -+1,\"\n"), min_size=1), st.floats())
def test_a_table_reads_back_as_written(tmp_path_factory, labels, value):
    path = tmp_path_factory.mktemp("tidy") / "t.csv"
    table = pd.DataFrame({"participant": labels, "g2": value})
    write_csv(table, path)
    pd.testing.assert_frame_equal(read_csv(path), table, check_exact=True)


CELLS = st.sampled_from([*AWKWARD, "1.10", "1.5", "True", "", "inf", "1e-05", " ", "a\rb"])
NAMES = st.sampled_from(["age group", "site", "=x", "'x", "a,b", 'a "b"', "a\nb", "7", ""])


@pytest.mark.parametrize("cells", [["007", "7"], ["7"], ["1.10"], ["NA"], ["True"], ["=1+1"], [""]])
@pytest.mark.parametrize("name", ["site", "site, coded"])
def test_text_stays_text_whatever_the_column_is_called(tmp_path, name, cells):
    table = pd.DataFrame({name: cells, "age, years": 7})
    write_csv(table, tmp_path / "t.csv")
    pd.testing.assert_frame_equal(read_csv(tmp_path / "t.csv"), table)


@settings(max_examples=200)
@given(st.data(), st.lists(NAMES, min_size=1, max_size=3, unique=True), st.integers(1, 3))
def test_columns_of_any_name_and_kind_read_back(tmp_path_factory, data, names, rows):
    kinds = st.sampled_from([CELLS, st.floats(), st.integers(-(2**63), 2**63 - 1), st.booleans()])
    table = pd.DataFrame(
        {
            name: data.draw(st.lists(data.draw(kinds), min_size=rows, max_size=rows))
            for name in names
        }
    )
    write_csv(table, path := tmp_path_factory.getbasetemp() / "any.csv")
    pd.testing.assert_frame_equal(read_csv(path), table, check_exact=True)


def test_floats_keep_their_last_digit(tmp_path):
    table = pd.DataFrame({"g2": np.random.default_rng(1).lognormal(0, 20, 1000)})
    write_csv(table, tmp_path / "t.csv")
    assert list(read_csv(tmp_path / "t.csv").g2) == list(table.g2)


def test_other_programs_see_plain_cells(tmp_path):
    write_csv(pd.DataFrame({"site": ["1", "2"], "=x": [1.0, 2.0]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == '"site",\'=x\n1,1.0\n2,2.0\n'


def test_a_table_of_version_0_1_opens_whole(tmp_path):
    (tmp_path / "t.csv").write_text(
        "participant,source,reason,df,p,converged,trimmed\n"
        "7,007,'=x,3,1e-05,True,\n"
        "NA,7,NA,4,,False,True\n"
    )
    expected = {
        "participant": ["7", "NA"],
        "source": ["007", "7"],
        "reason": ["=x", "NA"],
        "df": [3, 4],
        "p": [1e-5, np.nan],
        "converged": [True, False],
        "trimmed": [np.nan, True],
    }
    pd.testing.assert_frame_equal(read_csv(tmp_path / "t.csv"), pd.DataFrame(expected))
