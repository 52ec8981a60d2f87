import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from recmem.base import limits
from recmem.base.errors import InputError
from recmem.models.expression import apply, in_order, number, parameter, substitute, total
from recmem.models.syntax import parse_expression, parse_restrictions, write_expression

A, B, C = 0.3, 0.7, 1.9
PIECES = [*"+-*/^(),=<>#` .1ea", "pnorm(", "log(", "sd=", "lower.tail", "F", "1e999", "0", "é"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a - b - c", A - B - C),
        ("a / b * c", A / B * C),
        ("-a^2", -(A**2)),
        ("c^-a*b", C**-A * B),
        ("a^b^c", A ** (B**C)),
        ("a ** 2 + .5e1 - -1.", A**2 + 6),
        ("(1 − a) × b", (1 - A) * B),
        ("lambda * g.1 * `Do_a/b`", A * B * C),
        ("pnorm(a, b, c)", stats.norm.cdf(A, B, C)),
        ("pnorm(sd = c, a)", stats.norm.cdf(A, 0, C)),
        ("pnorm(a, mean = b, lower.tail = FALSE)", stats.norm.sf(A, B)),
        ("dnorm(a, b, c)", stats.norm.pdf(A, B, C)),
        ("plogis(a, b, scale = c)", stats.logistic.cdf(A, B, C)),
        ("exp(a) * log(b) / sqrt(c)", math.exp(A) * math.log(B) / math.sqrt(C)),
    ],
)
def test_expressions_mean_what_they_do_in_r(text, value):
    values = {"a": A, "b": B, "c": C, "lambda": A, "g.1": B, "Do_a/b": C}
    assert substitute([parse_expression(text)], values)[0].value == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b", "after 'a', but found 'b'"),
        ("a *", "the end of the line"),
        ("(a", r"'\)'"),
        ("a(1-b)", r"To multiply, write \*"),
        ("0,5*a", "decimals with a point"),
        ("a/(1-1) + 1/0", "undefined"),
        ("pnorm(a, sigma=b)", "cannot take 'sigma'"),
        ("pnorm(a, b, c, d)", r"\(q, mean, sd\)"),
        ("system('ls')", "'system' is not one of the functions"),
        ("(" * 10_000 + "a", "100 levels of nesting"),
        ("-" * 10_000 + "a", "100 levels of nesting"),
        ("a^" * 10_000 + "a", "100 levels of nesting"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_are_explained(text, message):
    with pytest.raises(InputError, match=f"^line 4.*{message}"):
        parse_expression(text, "line 4")


def test_the_deepest_nesting_and_long_sums_are_read():
    nested = parse_expression("a+b*exp(" * limits.NESTING + "c" + ")" * limits.NESTING)
    long = total(parameter("a") * i for i in range(5000))
    for term in (nested, long):
        assert parse_expression(write_expression(term)) is term


@pytest.mark.parametrize(
    ("line", "chains"),
    [
        ("a = b = 0.5  # tied", [("=", "a", "b", "0.5")]),
        ("Dn = 1 - Do", [("=", "Dn", "1 - Do")]),
        ("g == 1/4", [("=", "g", "0.25")]),
        ("c1 < c2 <= c3", [("<", "c1", "c2", "c3")]),
        ("a > b >= -1", [("<", "-1", "b", "a")]),
        ("a = b < c", [("=", "a", "b"), ("<", "b", "c")]),
        ('"g = g.1",', [("=", "g", "g.1")]),
    ],
)
def test_restrictions(line, chains):
    found = parse_restrictions(["# a comment", "", line], "r.txt")
    assert [(r.relation, *map(write_expression, r.terms)) for r in found] == chains
    assert all(r.origin.startswith("r.txt, line 3 (") for r in found)


@pytest.mark.parametrize("line", ["a", "a =", "a <- 0.5", "a = 0,5", "a != b"])
def test_a_bad_restriction_is_quoted(line):
    with pytest.raises(InputError, match=rf"r.txt, line 2 \('{line}'\)"):
        parse_restrictions(["a = b", line], "r.txt")


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_restrictions_or_a_message(text):
    try:
        assert parse_restrictions([f"a = {text}"], "r.txt")
    except InputError as error:
        assert str(error).startswith("r.txt, line 1")


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "g.1", "lambda", "if", "_x", "δ", "Do_-3", "50% #"]).map(parameter)
    | st.floats(allow_nan=False, allow_infinity=False).map(number),
    lambda inner: (
        st.builds(apply, st.sampled_from([*"+-*/^", "max"]), inner, inner)
        | st.builds(apply, st.sampled_from(["exp", "log", "sqrt", "pnorm", "dnorm"]), inner)
        | inner.map(lambda term: -term)
    ),
)


@given(EXPRESSIONS)
def test_writing_then_reading_returns_the_expression(term):
    assume(all(math.isfinite(n.value) for n in in_order([term]) if n.operation == "number"))
    assert parse_expression(write_expression(term)) is term
