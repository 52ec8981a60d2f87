"""Declares the steps of the analysis of response times."""

from collections.abc import Callable

from recmem.rt.settings import RtSettings
from recmem.steps import costs
from recmem.steps.cutting import LONGEST_SECONDS, by_replicates
from recmem.steps.declaration import (
    ENGINE_MB,
    TABLE_MB,
    Arguments,
    Cost,
    Declaration,
    Step,
    figure,
    paper_tables,
    tables,
)
from recmem.steps.loaded_study import LoadedStudy

THRESHOLD_COST = 1.5  # of a quick fit of the 2HTM, against that of the average model
TESTS_SECONDS = 1.3e-4  # the mixed models of one bootstrap sample, per data set
FEWEST_PER_JOB = 10  # each job first fits the generating models, at the cost of a sample


def _cost(megabytes: float, per_million_trials: float) -> Callable[[LoadedStudy], Cost]:
    def cost(study: LoadedStudy) -> Cost:
        millions = study.index.trial_count / 1e6
        return Cost(1 + 10 * millions, megabytes + per_million_trials * millions)

    return cost


def _trials(study: LoadedStudy) -> Arguments:
    own, model = study.settings.rt, study.lineup.threshold_model
    return {"trials": study.index.trials, "model": model, "limits": own.range}


def _sample_seconds(study: LoadedStudy) -> float:
    refits = THRESHOLD_COST * len(study.index.counts) * costs.quick_fit_seconds(study.index.size)
    return refits + len(study.datasets) * TESTS_SECONDS


def _shards(study: LoadedStudy) -> dict[str, Arguments]:
    own, affordable = study.settings.rt, int(LONGEST_SECONDS / _sample_seconds(study))
    return by_replicates(study, own.bootstrap, min(own.shard_size, max(affordable, FEWEST_PER_JOB)))


def _bootstrap_cost(study: LoadedStudy) -> Cost:
    samples = study.settings.rt.bootstrap + len(_shards(study))
    return Cost(samples * _sample_seconds(study), costs.pooled(study, ENGINE_MB).megabytes)


ANALYSIS = Declaration(
    "rt",
    "Response times",
    settings=RtSettings,
    in_config=True,
    sections=("recmem.rt.section:rt_section",),
    leads=("recmem.rt.outline:rt_lead",),
    methods=("recmem.rt.outline:rt_method",),
    steps=(
        Step(
            "rt_trials",
            "recmem.rt.states:timed_trials",
            (*tables("rt_trials"), "work/rt_fits.msgpack", "work/rt_designs.msgpack"),
            needs=("records",),
            arguments=_trials,
            unless=lambda study: "" if study.index.trials else "it has no response times",
            cost=costs.pooled,
        ),
        Step(
            "rt_means",
            "recmem.rt.means:mean_tables",
            (*tables("rt_means", "rt_states", "rt_anova"), "work/report/rt_remarks.msgpack"),
            "Mean response times in ms, by strength and condition (rt_means) and by participant "
            "and state (rt_states), and their repeated-measures ANOVA (rt_anova).",
            needs=("trials=rt_trials", "designs=rt_designs"),
            cost=_cost(TABLE_MB, 150),
        ),
        Step(
            "rt_model",
            "recmem.rt.effects:model_tables",
            (*tables("rt_model", "rt_random"), "work/rt_tests.msgpack", "work/rt_nulls.msgpack"),
            needs=("trials=rt_trials",),
            arguments=lambda study: {"trimmed_fit": study.settings.rt.trimmed_fit},
            unless=lambda study: "" if study.lineup.threshold_model else "no model is a 2HTM",
            cost=_cost(ENGINE_MB, 115),
        ),
        Step(
            "rt_bootstrap",
            "recmem.rt.bootstrap:bootstrap",
            ("work/rt_samples/{part}.msgpack",),
            needs=("nulls=rt_nulls", "records=rt_fits"),
            arguments=lambda s: {"recipe": s.lineup.recipes[s.lineup.threshold_model]},
            parts=_shards,
            cost=_bootstrap_cost,
        ),
        Step(
            "rt_effects",
            "recmem.rt.significance:effect_tables",
            tables("rt_effects", "rt_bootstrap"),
            "Each fixed effect of the mixed model, with its likelihood-ratio and bootstrap tests "
            "(rt_effects), and the bootstrap's samples (rt_bootstrap).",
            needs=("tests=rt_tests", "rows=rt_samples"),
        ),
        Step(
            "rt_table",
            "recmem.rt.tables:table2_files",
            paper_tables("table2"),
            "Table 2. The mixed model of response times. The 2HTM predicts no effect of study "
            "strength once the probability of detection is controlled for.",
            needs=("effects=rt_effects", "summary=rt_model"),
            arguments=lambda study: {"note": study.note},
        ),
        figure(
            "figure7_rt",
            "recmem.rt.figure:draw_rt_by_state",
            "Mean response time by study strength, for responses that probably came from the "
            "2HTM's detect-old state and for the others. Open symbols are participants.",
            rule="rt_figure",
            needs=("states=rt_states",),
        ),
    ),
)
