"""Slips in a study file, and what their messages tell the user to write."""

import pytest

import recmem
from recmem.base.errors import InputError
from recmem.study.settings import read_study


@pytest.fixture
def load(tmp_path):
    def load(text, defaults=None):
        (path := tmp_path / "s.yaml").write_text(f"counts: c.csv\n{text}")
        return read_study(path, defaults)

    return load


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("covariates: [age]", "under 'columns', as in 'columns: {covariates: NAME}'"),
        ("group: age", "under 'columns'"),
        ("seed: 3", "config.yaml"),
        ("rt: false", "columns: {rt: null}"),
        ("models: [{name: uvsd, restrictions: [sigma = 1,25]}]", "decimal comma.*'sigma = 1.25'"),
    ],
)
def test_a_slip_is_told_what_to_write(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_switches_in_other_words(load):
    assert load("nml: yes") == load("nml: On") == load("nml: true") != load("nml: no")
    assert load("nml: off").nml is None
    assert load("mimicry: yes", {"mimicry": {"replicates": 7}}).mimicry.replicates == 7


def test_swapped_codes_beside_a_strength(read):
    with pytest.raises(InputError, match=r"row 3.*swapped, correct 'codes'"):
        read(
            "participant,stimulus,rating,strength\na,1,4,weak\na,0,1,\n", codes={"old": 0, "new": 1}
        )


def test_power_between_named_groups_asks_for_a_value_each(tmp_path):
    (path := tmp_path / "c.csv").write_text("participant,age,h,m\na,young,8,2\nb,old,6,4\n")
    models = [{"name": "m", "equations": "p\n1-p\n"}]
    study = recmem.load_study(counts=path, columns={"group": "age"}, models=models)
    with pytest.raises(InputError, match="all groups the same values"):
        study.power(between="p", parameters={"p": 0.6}, samples=0)


def test_a_model_file_gives_each_kind_of_lure_a_tree(tmp_path):
    said_old = {"target": 8, "similar": 4, "foil": 1}
    rows = (f"a,{kind},{1 + (i < n)}\n" for kind, n in said_old.items() for i in range(10))
    (path := tmp_path / "t.csv").write_text("participant,item_type,rating\n" + "".join(rows))
    study = recmem.load_study(
        trials=path,
        task="old-new",
        scale=2,
        columns={"stimulus": "item_type", "condition": "item_type"},
        codes={"old": "target", "new": ["similar", "foil"]},
        models=[{"name": "m", "equations": "1-f\nf\n\n1-s\ns\n\n1-t\nt\n"}],
    )
    estimates = study.parameters.set_index("parameter").estimate
    assert estimates[["f", "s", "t"]].tolist() == pytest.approx([0.1, 0.4, 0.8], abs=1e-5)
