"""Table 2 and the report's section on response times."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from recmem.data.design import NEVER_TIMED, ONLY_SESSION, UNTIMED, person_name
from recmem.presentation import apa
from recmem.presentation.blocks import Block, Section, Table
from recmem.presentation.markup import marked_up
from recmem.presentation.results import Results
from recmem.presentation.shown import not_shown
from recmem.presentation.terms import in_group, model_name
from recmem.rt.trimming import DEVIATIONS, FASTEST_MS

ALPHA = 0.05
BETWEEN = ("session", "group", "session:group")
NAMES = {
    "intercept": "Intercept",
    "strength": "Study strength",
    "p_detect": "Detection probability",
}
NAMES |= {
    factor + suffix: factor.replace(":", " × ").capitalize() + words
    for factor in BETWEEN
    for suffix, words in {
        "": "",
        ":strength": " × study strength",
        ":p_detect": " × detection probability",
    }.items()
}
TRIMMING = (
    f"RTs under {FASTEST_MS} ms or more than {DEVIATIONS} SD from the participant's mean log RT"
)
CAVEAT = (
    "Two cautions apply. The tests treat detection probability as known, although it is estimated "
    "from the same responses; if the 2HTM is true, they can find an effect of strength more often "
    "than their nominal rate. And detection probability rises with confidence, so RTs that depend "
    "on confidence alone, as they may under the UVSD, also make its effect significant: that "
    "effect by itself is no support for discrete states."
)


def rt_section(results: Results) -> Section:
    tables, note, limits = results.tables, results.note, results.settings["rt"].range
    if (means := tables.get("rt_means")) is None:
        return Section("Response times", ["Left out: the study's data have no response times."])
    within = f" between {apa.listing([apa.decimal(ms, 0) for ms in limits])} ms" if limits else ""
    if means.empty:
        return Section("Response times", [f"Left out: no trial has a response time{within}."])
    pooled = means[means.condition == ""]
    tests = tables["rt_anova"]
    remarks = tables["rt_remarks"]
    method = (
        " Each ANOVA has repeated measures and Greenhouse–Geisser corrected degrees of freedom; "
        "η²G is generalised η², and η²p partial η²."
    )
    blocks: list[Block] = [
        f"These analyses use the {pooled.trials.sum():,} trials with a response time (RT){within}. "
        f"Means are means of participants' means.{method if len(tests) else ''}"
    ]
    if "exclusions" in tables:
        blocks += missing_times(tables["exclusions"])
    for session, own in pooled.groupby("session", sort=False):
        sentences = [
            *(_means_sentence(session, each) for _, each in own.groupby("group", sort=False)),
            *_anova_sentences(tests[tests.session == session]),
        ]
        blocks.append(" ".join(sentences + remarks[session]))
    blocks.append(_means_table(means, note))
    if "rt_effects" not in tables:
        caption = "Figure 7. Each participant's mean RT (circles) and their mean (line)."
        return Section(
            "Response times",
            [
                *blocks,
                results.picture("figure7_rt", caption + not_shown(means, "session", "group")),
                "The split by state and the mixed model (Table 2) are left out: they need the "
                "detection probabilities of an identified 2htm fit, and this study has none.",
            ],
        )
    caption = (
        "Figure 7. Each participant's mean RT (open symbols) and their mean (filled symbols), for "
        "responses whose probability of coming from the 2HTM's detect-old state is above .50 and "
        "for the others. The solid line is the mean over all trials."
    )
    blocks.append(results.picture("figure7_rt", caption + not_shown(means, "session", "group")))
    effects, summary = tables["rt_effects"], tables["rt_model"]
    blocks += _model_blocks(
        effects, summary, pooled.trials.sum(), results.lineup.threshold_model, note
    )
    return Section("Response times", blocks)


def table2_files(**arguments: Any) -> list[str]:
    return marked_up(effects_table(**arguments))


def effects_table(effects: pd.DataFrame, summary: pd.DataFrame, note: str = "") -> Table:
    """Table 2, with the trimmed fit beside it where there is one."""
    caption = "Table 2. Linear mixed model of response times"
    if effects.empty:
        return Table(caption, ["Effect"], [], f"Left out: {summary.left_out[0]}. {note}".strip())
    columns = {"Effect": effects.effect.map(NAMES)} | _test_columns(effects)
    notes = [
        "Estimates are in ms; any in brackets is the largest difference between levels.",
        *(
            f"{NAMES[row.effect]}: {row.estimate_is}."
            for row in effects.itertuples()
            if _signed(row)
        ),
    ]
    if samples := effects.bootstrap_samples.max():
        columns["p (boot.)"] = effects.p_bootstrap.map(apa.p_cell)
        notes.append(f"Boot.: from {samples:,} parametric-bootstrap samples.")
    if len(beside := _trimmed_tests(effects)):
        trimmed = _test_columns(beside.reindex(effects.index))
        columns |= {f"Trim. {name}": trimmed[name] for name in ("estimate", "χ²", "p")}
        notes.append(f"Trim.: the same model without {TRIMMING}.")
    rows = pd.DataFrame(columns).to_numpy().tolist()
    header = ["Estimate" if name == "estimate" else name for name in columns]
    return Table(caption, header, rows, " ".join([*notes, note]).strip())


def missing_times(exclusions: pd.DataFrame) -> list[str]:
    """A paragraph on the trials and people without a time, if there are any."""
    if not (missing := exclusions.trials[exclusions.reason.isin([UNTIMED, NEVER_TIMED])].sum()):
        return []
    text = f"Trials without a time ({missing:,.0f} in all) count in the fits, but not here."
    people = [
        person_name(row.group, row.participant)
        + ("" if row.session == ONLY_SESSION else f" (session {row.session})")
        for row in exclusions[exclusions.reason == NEVER_TIMED].itertuples()
    ]
    if people:
        text += f" Left out of the RT analyses, with no time on any trial: {apa.listing(people)}."
    return [text]


def _means_sentence(session: str, means: pd.DataFrame) -> str:
    start = "Mean RT" if session == ONLY_SESSION else f"In session {session}, mean RT"
    values = [f"{apa.decimal(row.rt, 0)} ms ({row.strength})" for row in means.itertuples()]
    return f"{start} by strength{in_group(means.group.iloc[0])} was {apa.listing(values)}."


def _anova_sentences(tests: pd.DataFrame) -> Iterator[str]:
    for row in tests.itertuples():
        test = apa.f_test(row.f, row.df_effect, row.df_error, row.p)
        sizes = [
            f"{name} {'< .01' if size < 0.01 else f'= {apa.fraction(size)}'}"
            for name, size in (("η²G", row.eta2_g), ("η²p", row.eta2_p))
        ]
        factors = row.effect.replace("strength", "study strength").split(":")
        name = f"{'interaction' if factors[1:] else 'effect'} of {apa.listing(factors)}"
        yield f"The {name} was {_verdict(row.p)}, {test}, {', '.join(sizes)}."


def _means_table(means: pd.DataFrame, note: str) -> Table:
    labels = [name for name in ("session", "group", "condition") if means[name].nunique() > 1] + [
        "strength"
    ]
    means = means.assign(condition=means.condition.replace("", "(all)"))
    rows = [
        [*(row[name] for name in labels), f"{row['participants']:,}", f"{row['trials']:,}"]
        + [apa.decimal(row[name], 0) for name in ("rt", "sd")]
        for row in means.to_dict("records")
    ]
    header = [*map(str.capitalize, labels), "Participants", "Trials", "M", "SD"]
    return Table("Participants' mean response times, in ms", header, rows, note, len(labels))


def _model_blocks(
    effects: pd.DataFrame, summary: pd.DataFrame, trials: int, model: str, note: str
) -> Iterator[Block]:
    fit = summary.iloc[0]
    if effects.empty:
        yield f"The mixed model (Table 2) is left out: {fit.left_out}."
        return
    method = [
        f"The mixed model {fit.formula} was fitted by maximum likelihood to {fit.trials:,} trials "
        f"of {fit.participants:,} participants, with sum contrasts. Detection probability "
        "(p_detect) is the probability that a response came from the detect-old state, given the "
        f"participant's {model_name(model)} estimates. Each effect has a likelihood-ratio test."
    ]
    if lacking := trials - fit.trials:
        method.append(f"Another {lacking:,} trials have no detection probability and are left out.")
    if fit.singular:
        method.append(
            "The fit is singular: some combination of random effects has no variance, as is "
            "common with a maximal random-effects structure."
        )
    yield " ".join([*method, *_convergence_sentences(effects)])
    yield effects_table(effects, summary, note)
    yield " ".join(_effect_sentences(effects))
    if len(summary) > 1:
        yield _trimming_paragraph(effects, fit, summary.iloc[1])
    yield CAVEAT


def _convergence_sentences(effects: pd.DataFrame) -> Iterator[str]:
    for fit, tests in (("all trials", effects), ("the trimmed trials", _trimmed_tests(effects))):
        if len(tests) and (failed := _names(tests.effect[~tests.converged.astype(bool)])):
            yield f"With {fit}, a fit for {failed} did not converge: do not rely on that test."
    if failures := effects.bootstrap_unconverged.sum():
        yield f"In {failures:,} bootstrap samples a fit did not converge; they still count."


def _effect_sentences(effects: pd.DataFrame) -> Iterator[str]:
    tested = {row.effect: row for row in effects[effects.df > 0].itertuples()}
    strength, detection = tested.get("strength"), tested.get("p_detect")
    if detection:
        start = (
            "Controlling for study strength, the" if "strength" in set(effects.effect) else "The"
        )
        direction = "shorter" if detection.estimate < 0 else "longer"
        yield (
            f"{start} effect of detection probability was {_result(detection)}; "
            f"the estimated RT was {apa.decimal(abs(detection.estimate), 0)} ms {direction} "
            "at a probability of 1 than at 0."
        )
    if strength:
        yield (
            f"Controlling for detection probability, the effect of study strength was "
            f"{_result(strength)}; the largest difference between strengths was "
            f"{apa.decimal(strength.estimate, 0)} ms."
        )
    elif "strength" not in set(effects.effect):
        yield "There is one strength only, so conditional independence cannot be tested."
    for name in tested:
        if name.startswith(BETWEEN):
            yield f"The effect of {NAMES[name].lower()} was {_result(tested[name])}."
    if untested := _names(effects.effect[effects.df == 0]):
        yield (
            "The sessions or groups differ in which strengths they have or in whether detection "
            f"probability varies, so {untested} cannot be tested, and the other tests cover only "
            "the comparisons that the data allow."
        )
    if direct := [tested[name] for name in tested if name.endswith("strength")]:
        yield (
            "So RTs vary with strength beyond what the estimated detection probability accounts "
            "for. That speaks against conditional independence under this 2HTM, unless detecting "
            "a new item and guessing differ in speed: the mixed model does not tell those two "
            "states apart, and their shares differ between studied and unstudied items."
            if any(_deciding_p(row) < ALPHA for row in direct)
            else "So these tests find no effect of strength beyond detection probability. That "
            "agrees with the 2HTM's conditional independence, but does not establish it."
        )


def _trimming_paragraph(effects: pd.DataFrame, whole: pd.Series, rest: pd.Series) -> str:
    removed = whole.trials - rest.trials
    start = (
        f"Trimming {TRIMMING} removes {removed:,} trials ({apa.percent(removed / whole.trials, 1)})"
    )
    beside = _trimmed_tests(effects)
    if beside.empty:
        return f"{start}. The model cannot be fitted to the rest: {rest.left_out}."
    residual = f"from {apa.decimal(whole.residual_sd, 0)} to {apa.decimal(rest.residual_sd, 0)} ms"
    changes = []
    both = zip(effects.loc[beside.index].itertuples(), beside.itertuples(), strict=True)
    for before, after in both:
        name = NAMES[before.effect].lower()
        if (before.p < ALPHA) != (after.p < ALPHA):
            changes.append(f"{name} is {_verdict(after.p)} after trimming ({apa.p_value(after.p)})")
        elif after.p < ALPHA and before.estimate * after.estimate < 0:
            changes.append(f"{name} changes its sign")
    outcome = (
        f"By their χ² tests the two fits disagree: {apa.listing(changes)}. Treat that as unsettled."
        if changes
        else "By their χ² tests the two fits agree on which effects are significant."
    )
    singular = " The trimmed fit is singular." if rest.singular else ""
    return f"{start} and takes the residual SD {residual}. {outcome}{singular}"


def _trimmed_tests(effects: pd.DataFrame) -> pd.DataFrame:
    """The trimmed fit's tests, under the column names of the other fit's."""
    if "p_trimmed" not in effects:
        return pd.DataFrame()
    names = [name.removesuffix("_trimmed") for name in effects if name.endswith("_trimmed")]
    return effects.assign(**{name: effects[f"{name}_trimmed"] for name in names}).dropna(subset="p")


def _test_columns(effects: pd.DataFrame) -> dict[str, Any]:
    def estimate(row: Any) -> str:
        text = apa.decimal(row.estimate)
        return text if pd.isna(row.estimate) or _signed(row) else f"[{text}]"

    return {
        "estimate": list(map(estimate, effects.itertuples())),
        "χ²": effects.chi2.map(apa.decimal),
        "df": [apa.decimal(df, 0) for df in effects.df],
        "p": effects.p.map(apa.p_cell),
    }


def _signed(row: Any) -> bool:
    return not row.estimate_is.startswith("the largest")


def _deciding_p(row: Any) -> float:
    """The bootstrap's, unless it has too few samples ever to reject."""
    return float(row.p_bootstrap if 1 / (1 + row.bootstrap_samples) < ALPHA else row.p)


def _result(row: Any) -> str:
    test = f"χ²({row.df}) = {apa.decimal(row.chi2)}, {apa.p_value(row.p)}"
    resampled = f", bootstrap {apa.p_value(row.p_bootstrap)}" if row.bootstrap_samples else ""
    basis = " by the bootstrap" if (row.p < ALPHA) != (_deciding_p(row) < ALPHA) else ""
    return f"{_verdict(_deciding_p(row))}{basis}, {test}{resampled}"


def _verdict(p: float) -> str:
    return "significant" if p < ALPHA else "not significant"


def _names(effects: pd.Series) -> str:
    return apa.listing([NAMES[effect].lower() for effect in effects])
