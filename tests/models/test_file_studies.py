"""Model files as users have them, from the file to the estimates."""

import math
import re
from itertools import combinations, pairwise

import pandas as pd
import pytest

import recmem

NAMED = "red a k\nred a (1-k)*z\nred b (1-k)*(1-z)\nblue c (1-k)*z\nblue d k\nblue d (1-k)*(1-z)\n"
NUMBERED = "1 1 k\n1 1 (1-k)*z\n1 2 (1-k)*(1-z)\n2 3 (1-k)*z\n2 4 k\n2 4 (1-k)*(1-z)\n"
TREES_SWAPPED = re.sub("(?m)^[12]", lambda tree: str(3 - int(tree[0])), NUMBERED)
IN_ORDER, SWAPPED = "40 10 15 35\n", "15 35 40 10\n"


@pytest.fixture
def study(tmp_path):
    def load(equations, counts, file="m.eqn", **keys):
        (tmp_path / file).write_text(equations)
        (tmp_path / "counts.txt").write_text(counts)
        model = {"name": "m", "file": str(tmp_path / file), **keys}
        return recmem.load_study(counts=tmp_path / "counts.txt", models=[model])

    return load


def estimates(analysis):
    return dict(zip(analysis.parameters.parameter, analysis.parameters.estimate, strict=True))


RIGHT = pytest.approx({"k": 0.5, "z": 0.6}, abs=1e-4)


@pytest.mark.parametrize("header", ["", "V1 V2 V3 V4\n", "fa cr hit miss\n"])
def test_two_possible_orders_are_shown_and_none_is_guessed(study, header):
    with pytest.raises(recmem.InputError, match=r"'3', '4', '1', '2'.*'1', '2', '3', '4'.*order: "):
        study("6\n" + TREES_SWAPPED, header + SWAPPED)


@pytest.mark.parametrize(("order", "counts"), [("tree", SWAPPED), ("category", IN_ORDER)])
@pytest.mark.parametrize("equations", [TREES_SWAPPED, NAMED])
def test_order_settles_it(study, equations, order, counts):
    assert estimates(study(equations, "w x y z\n" + counts, order=order)) == RIGHT


def test_a_header_that_names_the_categories_wins_over_order(study):
    analysis = study(TREES_SWAPPED, "X1 X2 X3 X4\n" + IN_ORDER, order="tree")
    assert estimates(analysis) == RIGHT
    assert analysis.column_order.empty


def test_names_without_a_header_are_sorted_as_in_mptinr(study):
    analysis = study("6\n" + NAMED.replace("red", "Red"), SWAPPED)
    assert estimates(analysis) == RIGHT
    assert list(analysis.column_order.category) == ["c", "d", "a", "b"]


@pytest.mark.parametrize("file", ["m.txt", "m.model", "m"])
def test_an_eqn_file_is_known_by_its_content(study, file):
    assert estimates(study("6\n" + NAMED, "a b c d\n" + IN_ORDER, file)) == RIGHT


@pytest.mark.parametrize(
    "text",
    [
        "2 trees and two parameters\n" + NUMBERED,
        "1 HT model\n" + NUMBERED,
        "2 trees (Smith, 1999)\n" + NUMBERED,
        "A title\n6\n" + NUMBERED,
        "6\n" + NUMBERED + "Written by Smith\nk is knowledge, z a guess.\n",
    ],
)
def test_titles_and_notes_are_no_branches(study, text):
    assert estimates(study(text, IN_ORDER)) == RIGHT


def test_a_restriction_may_bring_a_new_parameter(study):
    coins, counts = "a1\n1 - a1\n\na2\n1 - a2\n", "w x y z\n80 20 40 60\n"
    keys = {"file": "m.model", "restrictions": ["a2 = s*a1"]}
    found = estimates(study(coins, counts, bounds={"s": [0, 1]}, **keys))
    assert found == pytest.approx({"a1": 0.8, "a2": 0.4, "s": 0.5}, abs=1e-4)
    for bounds in ({}, {"*": [0, 1]}):
        with pytest.raises(recmem.InputError, match=r"no parameter s\..*bounds: {s: \[0, 1\]}"):
            study(coins, counts, bounds=bounds, **keys)


OLD_NEW = {"task": "old-new", "trees": [{"stimulus": "old"}, {"stimulus": "new"}]}


def test_a_built_in_model_takes_a_new_parameter_too():
    model = {"name": "2htm", "restrictions": ["Dn = s*Do", "g = 0.5"], "bounds": {"s": [0, 1]}}
    counts = pd.DataFrame([[10, 90, 70, 30]], columns=list("wxyz"))
    found = estimates(recmem.fit(model, counts, scale=2, **OLD_NEW))
    assert (found["Do"], found["s"]) == pytest.approx((0.8, 0.5), abs=1e-4)


def test_errors_name_only_the_models_that_were_listed():
    design = {"task": "2afc", "scale": 2, "trees": [{"stimulus": "left"}, {"stimulus": "right"}]}
    with pytest.raises(recmem.InputError, match="Model dpsd: "):
        recmem.fit("dpsd", pd.DataFrame([[90, 10, 30, 70]], columns=list("wxyz")), **design)


SPELLINGS = {
    "chain": lambda p: [" < ".join(p)],
    "descending": lambda p: [" > ".join(p)],
    "shuffled steps": lambda p: [f"{a} < {b}" for a, b in pairwise(p[1::2] + p[::2])][::-1],
    "every pair": lambda p: [f"{a} <= {b}" for a, b in combinations(p[3:] + p[:3], 2)],
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_order_takes_log_m_factorial_off_the_fia_penalty(study, spelling):
    m = 8
    names = [f"p{i}" for i in range(m)]
    coins = "".join(f"{p}\n1 - {p}\n\n" for p in names)
    analysis = study(coins, "30 10 " * m, "m.model", restrictions=SPELLINGS[spelling](names))
    unrestricted = m * (math.log(40 / (2 * math.pi)) / 2 + math.log(math.pi))
    assert analysis.fia.penalty[0] == pytest.approx(unrestricted - math.lgamma(m + 1), abs=0.02)


@pytest.mark.parametrize("tie", ["Dn = Do", "Do = Dn"])
def test_the_penalty_of_ordered_guesses_is_mptinrs(shared, tie):
    model = recmem.load_model(
        shared / "models" / "base_rates_2htm.eqn", restrictions=["G1 < G2 < G3 < G4 < G5", tie]
    )
    penalties = recmem.fit(model, pd.read_csv(shared / "data" / "broeder2009.csv")[:1]).fia.penalty
    assert penalties[0] == pytest.approx(6.91, abs=0.05)
