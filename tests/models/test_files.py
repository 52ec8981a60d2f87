import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recmem.base import limits
from recmem.base.errors import InputError
from recmem.base.text import read_text
from recmem.models.bounds import with_bounds
from recmem.models.columns import match_columns
from recmem.models.equations import Range
from recmem.models.expression import parameter, substitute
from recmem.models.files import parse_model, write_model
from recmem.models.syntax import parse_restrictions, write_expression

ANY = (-math.inf, math.inf)
EXAMPLES = Path(__file__).parents[2] / "resources" / "models"
BRANCHES = "old hit D\nold hit (1 - D) * g\nold miss (1-D)*(1-g)\nnew fa g^2\nnew cr 1-g^2\n"
SIGNAL = "pnorm(c1, mu, sg)\n1 - pnorm(c1, mu, sg)\n\nw\n1 - w"


def written(equations):
    return [[write_expression(term) for term in tree] for tree in equations.trees]


def one_tree(*categories):
    share = f"1/{len(categories)}"
    return parse_model("".join(f"t {name} {share}\n" for name in categories), "m.eqn")


@pytest.mark.parametrize("first", ["", "\n", "5\n", "Source monitoring model\n", "2HTM (v. 2)\n"])
def test_the_first_line_of_an_eqn_is_kept_only_if_it_is_a_branch(first):
    equations = parse_model(first + BRANCHES, "m.EQN")
    assert written(equations) == [["D + (1 - D)*g", "(1 - D)*(1 - g)"], ["g^2", "1 - g^2"]]
    assert equations.categories == ("hit", "miss", "fa", "cr")
    assert equations.ranges == {"D": Range(0, 1), "g": Range(0, 1)}


@pytest.mark.parametrize(
    ("model", "columns", "places"),
    [
        (("c2", "c10", "NA"), ("NA", "c2", "c10"), (1, 2, 0)),
        (("hit", "miss"), ("Miss", "HIT"), (1, 0)),
        (("a", "A"), ("A", "a"), (1, 0)),
        (("10", "2", "1"), ("x", "y", "z"), (2, 1, 0)),
        (("10", "2", "1"), ("2", "10", "1"), (1, 0, 2)),
        (("1", "2"), ("X2", "X1"), (1, 0)),
    ],
)
def test_columns_match_by_name_or_in_numeric_order(model, columns, places):
    assert match_columns(one_tree(*model), columns, "m.eqn", "d.csv") == places


def test_trees_may_number_their_categories_afresh():
    equations = parse_model("2 2 b\n2 1 1-b\n1 1 a\n1 2 1-a", "m.eqn")
    assert match_columns(equations, "wxyz", "m.eqn", "d.csv") == (3, 2, 0, 1)


def test_columns_that_do_not_match_are_listed():
    with pytest.raises(InputError, match=r"model: 'miss'\. Only in the data: 'mis', 'age'"):
        match_columns(one_tree("hit", "miss"), ("hit", "mis", "age"), "m.eqn", "d.csv")
    with pytest.raises(InputError, match=r"m\.model has 2 categories, but d\.csv has 3"):
        match_columns(parse_model("a\n1-a", "m.model"), "xyz", "m.model", "d.csv")


def test_a_comment_ends_a_tree_only_if_the_tree_is_complete():
    text = "# old\r\na*b\r\n# half way\r\n1 - a*b  # miss\r\n# new\r\nb\r\n1 - b\r\n \r\n\r\n1"
    assert written(parse_model(text, "m.model")) == [["a*b", "1 - a*b"], ["b", "1 - b"], ["1"]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.model", "a\n1-a\n\nb\n1-a", r"m.model: tree 2 \(lines 4 to 5\) does not sum to 1"),
        ("m.model", "a\n1-a\nb\n1-b", "sums to 2. .*blank lines"),
        ("m.eqn", BRANCHES + "new cr g", r"tree 'new' \(lines 4 to 6\) does not sum to 1"),
        ("m.eqn", BRANCHES + "new cr", r"line 6 \('new cr'\)"),
        ("m.model", "a\n1-a)", r"line 2 \('1-a\)'\)"),
        ("m.model", "a/0\n1-a", "undefined"),
        ("m.model", "# nothing", "no equations"),
        ("m.model", SIGNAL, "no bounds are given for 'c1', 'mu', 'sg'"),
        ("m.model", "plogis(x)\n1-plogis(x)", "no bounds are given for 'x'"),
        ("m.model", "a^k\n1-a^k", "no bounds are given for 'k'"),
        ("m.model", "1\n\n" * (limits.CATEGORIES + 1), "5,000 categories"),
        ("m.model", "*".join(f"p{i}" for i in range(501)), "500 parameters"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_are_located(name, text, message):
    with pytest.raises(InputError, match=message):
        parse_model(text, name)


def test_a_name_wins_over_a_pattern_and_the_rest_are_probabilities():
    ranges = parse_model(SIGNAL, "m.model", {"sg": (0.1, 9), "??": ANY}).ranges
    assert ranges == {"c1": Range(*ANY), "mu": Range(*ANY), "sg": Range(0.1, 9), "w": Range(0, 1)}


def test_restrictions_excuse_only_what_they_tie_to_something_bounded():
    def parse(*lines):
        return parse_model(SIGNAL, "m.model", {"c1": ANY}, parse_restrictions(lines, "r"))

    assert parse("mu = sg", "sg = 1").ranges["mu"] == Range(*ANY)
    assert parse("sg = 1", "mu = 2*c1").ranges["sg"] == Range(*ANY)
    with pytest.raises(InputError, match="for 'mu', 'sg'"):
        parse("mu = sg", "sg < 3")


@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        ({"sigam": (0, 1)}, "'sigam' in 'bounds' matches no parameter. Did you mean 'sigma'"),
        ({"sigma": (2, 1)}, "must be the lower"),
        ({"s*": (0, 1), "*a": (0, 2)}, "both match 'sigma'"),
    ],
)
def test_bad_bounds(bounds, message):
    with pytest.raises(InputError, match=message):
        with_bounds({"sigma": Range()}, bounds, "uvsd")


def test_bounds_narrow_where_the_search_starts():
    ranges = dict.fromkeys("ab", Range(0, 9, usual=(1, 3)))
    narrowed = with_bounds(ranges, {"a": (2, 8), "b": (5, 8)}, "uvsd")
    assert narrowed == {"a": Range(2, 8, (2, 3)), "b": Range(5, 8)}


def test_a_model_of_2000_categories_and_200_parameters_is_read():
    text = "\n".join(f"p{i % 200}\n1 - p{i % 200}\n" for i in range(1000))
    equations = parse_model(text, "m.model")
    assert (len(equations.trees), len(equations.ranges)) == (1000, 200)


def test_the_source_model_predicts_what_its_tree_says():
    equations = parse_model(read_text(EXAMPLES / "source_2htsm.eqn"), "source_2htsm.eqn")
    values = {"DA": 0.5, "DB": 0.6, "DN": 0.2, "dA": 0.4, "dB": 0.5, "a": 0.1, "b": 0.5, "g": 0.2}
    found = substitute((term for tree in equations.trees for term in tree), values)
    assert equations.categories == ("AA", "AB", "AN", "BA", "BB", "BN", "NA", "NB", "NN")
    expected = [0.28, 0.47, 0.25, 0.07, 0.73, 0.2, 0.08, 0.32, 0.6]
    assert [term.value for term in found] == pytest.approx(expected)


def check_round_trip(paths):
    assert paths
    for path in paths:
        trees = parse_model(read_text(path), path.name, {"*": (0, 1)}).trees
        assert parse_model(write_model(trees), "m.model", {"*": (0, 1)}).trees == trees


def test_the_examples_load_and_can_be_written():
    check_round_trip([*EXAMPLES.glob("*.model"), *EXAMPLES.glob("*.eqn")])


def test_published_models_load_and_can_be_written(shared):
    check_round_trip(list((shared / "models").iterdir()))


TREES = st.recursive(
    st.just([1]),
    lambda branch: st.builds(
        lambda p, yes, no: [p * term for term in yes] + [(1 - p) * term for term in no],
        st.sampled_from(["a", "g.1", "Do_50% #"]).map(parameter),
        branch,
        branch,
    ),
    max_leaves=8,
).filter(lambda tree: len(tree) > 1)


@given(st.lists(TREES.map(tuple), min_size=1, max_size=3), st.lists(st.text()), st.lists(st.text()))
def test_writing_then_reading_returns_the_model(trees, heading, labels):
    assert parse_model(write_model(trees, heading, labels), "m.model").trees == tuple(trees)


@given(
    st.text() | st.lists(st.sampled_from([*"\n #;a1*(=", "t c ", "1-a", "\n\n"])).map("".join),
    st.sampled_from(["m.model", "m.eqn"]),
)
def test_any_text_gives_a_model_or_a_message(text, name):
    try:
        assert parse_model(text, name).trees
    except InputError as error:
        assert str(error).startswith(name)
