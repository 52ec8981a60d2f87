import pandas as pd
from hypothesis import given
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
