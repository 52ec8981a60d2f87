"""Declares the steps of the pseudo-pattern simulation."""

from collections.abc import Callable
from functools import partial
from itertools import product

from recmem.network.run import NetworkRun
from recmem.network.settings import LISTS, MATERIALS
from recmem.network.user_files import fingerprint
from recmem.steps.cutting import spans
from recmem.steps.declaration import Arguments, Cost, Declaration, Made, Step, figure, tables

SECONDS_PER_WEIGHT = 5e-10  # for one pattern, pixel and hidden unit
PSEUDO_KEYS = ("learning", "net1", "reinjections", "selection")
NET2_KEYS = ("learning", "net2.loss", "net2.epochs")
_figure = partial(figure, rule="network_draw_{}")


def _cost(
    megabytes: int, copies: int = 0, patterns: Callable[[NetworkRun], float] = lambda _: 0
) -> Callable[[NetworkRun], Cost]:
    """`copies` counts single-precision copies of a base, and `patterns` those processed in all."""
    return lambda run: Cost(
        1 + patterns(run) * run.pixels * run.settings.learning.hidden_units * SECONDS_PER_WEIGHT,
        megabytes + copies * run.settings.selection.size * run.pixels * 4e-6,
    )


def _items(run: NetworkRun) -> Arguments:
    contents = list(map(fingerprint, run.images))
    return run.using("images" if run.images else "walks") | {"contents": contents}


def _bases(run: NetworkRun) -> dict[str, Arguments]:
    parts = {}
    for name in LISTS:
        own = {"net1": Made("net1s", name), "target_list": name}
        parts[f"pseudo_{name}"] = run.using(*PSEUDO_KEYS) | own
    for name in LISTS:
        parts[f"distorted_{name}"] = run.using("selection", "distortion") | {"target_list": name}
    return parts


def _pseudo_bases(_: NetworkRun) -> Arguments:
    return {"bases": [Made("bases", f"pseudo_{name}") for name in LISTS]}


def _net2_shards(run: NetworkRun) -> dict[str, Arguments]:
    shards = spans(run.settings.net2.replications, run.settings.net2.shard_size)
    return {
        f"{base}_{span}": {"base": Made("bases", base), "replications": list(shards[span])}
        for base in map("_".join, product(MATERIALS, LISTS))
        for span in shards
    }


def _further_sets(run: NetworkRun) -> dict[str, Arguments]:
    return {
        f"{number}_{name}": {"number": number, "target_list": name}
        for number, name in product(range(2, run.settings.stimulus_sets + 1), LISTS)
    }


def _judgments(run: NetworkRun) -> Arguments:
    contents = fingerprint(filter(None, [run.settings.behaviour.file]))
    return run.using("behaviour", seeded=False) | {"contents": contents}


def _net1_patterns(run: NetworkRun) -> float:
    return run.settings.net1.max_epochs * run.items


def _base_patterns(run: NetworkRun) -> float:
    own = run.settings.selection
    # NET1 takes about a fifth of its `max_epochs`.
    retries = own.max_net1s * _net1_patterns(run) / 5
    return own.max_candidates * (1 + run.settings.reinjections) / 8 + retries


def _set_patterns(run: NetworkRun) -> float:
    each = _net1_patterns(run) + _base_patterns(run) + _net2_patterns(run)
    return (run.settings.stimulus_sets - 1) * each


def _net2_patterns(run: NetworkRun) -> float:
    return (
        4 * run.settings.net2.replications * run.settings.net2.epochs * run.settings.selection.size
    )


def _retention_patterns(run: NetworkRun) -> float:
    own = run.settings.refresh
    return 4 * own.transferred + 6 * own.epochs * run.items * (1 + own.rehearsed_per_item)


STEPS = (
    Step(
        "network_items",
        "recmem.network.lists:make_items",
        ("work/lists.msgpack",),
        arguments=_items,
        cost=_cost(250, 2),
    ),
    Step(
        "network_net1",
        "recmem.network.net1:train",
        ("work/net1s/{part}.msgpack",),
        needs=("lists",),
        arguments=lambda run: run.using("learning", "net1"),
        parts=lambda _: {name: {"target_list": name} for name in LISTS},
        cost=_cost(450, 1, _net1_patterns),
    ),
    Step(
        "network_base",
        "recmem.network.material:select_base",
        ("bases/{part}.npz", "work/tallies/{part}.msgpack"),
        needs=("lists",),
        parts=_bases,
        cost=_cost(450, 6, _base_patterns),
    ),
    Step(
        "network_selection",
        "recmem.network.tables:selection_tables",
        tables("selection", "net1", "items"),
        "How many candidates passed rules R1, R2 and R3 for each base (selection), NET1's epochs "
        "(net1), and where each item came from (items).",
        needs=("lists", "tallies", "net1s"),
    ),
    Step(
        "network_net2",
        "recmem.network.net2:replicate",
        ("work/curves/{part}.msgpack",),
        arguments=lambda run: run.using(*NET2_KEYS),
        parts=_net2_shards,
        cost=_cost(450, 4, _net2_patterns),
    ),
    Step(
        "network_errors",
        "recmem.network.tables:error_tables",
        tables("errors", "error_tests", "learning_curves"),
        "Each NET2's RMS error on the target and the control items (errors), their mixed ANOVA "
        "(error_tests), and the mean errors by epoch (learning_curves).",
        needs=("curves",),
    ),
    Step(
        "network_further_set",
        "recmem.network.further_set:set_errors",
        ("work/further_sets/{part}.msgpack",),
        arguments=lambda run: run.using(
            "walks", "distortion", "net2.replications", *PSEUDO_KEYS, *NET2_KEYS
        ),
        parts=_further_sets,
        unless=lambda run: "" if run.settings.stimulus_sets > 1 else "stimulus_sets is 1",
        cost=_cost(500, 8, _set_patterns),
    ),
    Step(
        "network_stimulus_sets",
        "recmem.network.stimulus_sets:set_tables",
        tables("stimulus_sets", "stimulus_set_tests"),
        "The advantage of targets in each set of items (stimulus_sets), and its mean with a 95% "
        "interval across the sets (stimulus_set_tests).",
        needs=("errors", "further_sets"),
        arguments=lambda run: {"seed": run.seed},
    ),
    Step(
        "network_matching",
        "recmem.network.matching:matching_table",
        tables("matching"),
        "Log similarity of targets and controls to the pseudo-patterns under the exemplar and "
        "centroid models, with a t test over items at each γ.",
        arguments=lambda run: _pseudo_bases(run) | {"gammas": run.settings.matching.gammas},
        cost=_cost(350, 5),
    ),
    Step(
        "network_retention",
        "recmem.network.refresh:retention_table",
        tables("retention"),
        "NET1's error on a first and a second list as it learns the second, by rehearsal scheme.",
        needs=("lists", "net1s"),
        arguments=lambda run: run.using("learning", "net1.loss", "reinjections", "refresh"),
        cost=_cost(550, 5, _retention_patterns),
    ),
    Step(
        "network_behaviour",
        "recmem.network.behaviour:behaviour_tables",
        tables("long_responses", "behaviour_tests", "exclusions"),
        "Each participant's 'long' responses by list (long_responses), and their mixed ANOVA "
        "(behaviour_tests); the rows left out (exclusions).",
        arguments=_judgments,
        unless=lambda run: "" if run.settings.behaviour.file else "there is no file of judgments",
        cost=_cost(600),
    ),
    _figure(
        "figure1_items",
        "recmem.network.items_figure:draw_examples",
        "Items of lists A and B, and pseudo-patterns from the network trained on each.",
        _pseudo_bases,
        rule="network_examples",
        needs=("lists",),
        cost=_cost(350, 4),
    ),
    _figure(
        "figure2_errors",
        "recmem.network.figures:draw_errors",
        "NET2's error on targets and controls after training on pseudo-patterns or on distorted "
        "targets (means and standard errors), and over the course of training.",
        needs=("errors", "curves=learning_curves"),
    ),
    _figure(
        "stimulus_sets",
        "recmem.network.figures:draw_sets",
        "The advantage of targets in each set of items, and its mean with a 95% interval.",
        needs=("effects=stimulus_sets", "tests=stimulus_set_tests"),
    ),
    _figure(
        "matching",
        "recmem.network.figures:draw_matching",
        "The t statistic of target minus control similarity under each matching model. Inside the "
        "grey band the difference is not significant.",
        needs=("tests=matching",),
    ),
    _figure(
        "retention",
        "recmem.network.figures:draw_retention",
        "What NET1 retains of a first list while it learns a second, by rehearsal scheme.",
        needs=("retention",),
    ),
    _figure(
        "figure3_long_responses",
        "recmem.network.figures:draw_long_responses",
        "Mean number of 'long' responses to targets and controls in each group, with SEs.",
        needs=("counts=long_responses",),
    ),
    Step(
        "network_report",
        "recmem.network.report.sections:network_report",
        ("report.html",),
        wants=("tables/*", "figures/*"),
        arguments=lambda run: {"settings": run.settings, "seed": run.seed},
    ),
    Step(
        "network_group_stimuli",
        "recmem.network.stimulus_images:group_stimuli",
        ("stimuli/group_{part}/trials.csv", "stimuli/group_{part}/images/"),
        needs=("lists",),
        arguments=lambda run: run.using("stimuli", "selection.min_distance"),
        parts=lambda _: {name: {"base": Made("bases", f"pseudo_{name}")} for name in LISTS},
        cost=_cost(550, 12),
    ),
)
NETWORK = Declaration(NetworkRun.name, "Pseudo-patterns", STEPS)
