"""Which of several supplies fills a base."""

import numpy as np
import pytest
from network.plain import obeys_rules

from recmem.base.errors import InputError
from recmem.network.filling import select
from recmem.network.lanes import to_blocks
from recmem.network.material import pseudo_base
from recmem.network.net1 import train_net1
from recmem.network.settings import NetworkSettings, Selection
from recmem.network.walks import walk_items

TARGETS, CONTROLS = np.ones((2, 30)), np.zeros((2, 30))


class Supplies:
    """Of each 64 candidates, a supply has so many that meet the rules. All draws are counted."""

    def __init__(self, *good):
        self.good, self.drawn = good, []

    def __iter__(self):
        for number, good in enumerate(self.good):
            self.drawn.append(0)
            yield self.batches(number, good)

    def batches(self, number, good):
        random = np.random.default_rng(good)
        while True:
            self.drawn[number] += 64
            rows = np.vstack([np.ones((64 - good, 30)), 0.4 * random.random((good, 30))])
            yield to_blocks(rows)

    def select(self, **changes):
        settings = Selection(size=240, min_distance=0.01, aim=6_400, **changes)
        patterns, tallies = select(self, TARGETS, CONTROLS, settings)
        return patterns, tallies["end"]


def test_a_quick_first_supply_is_the_only_one_tried():
    _, end = (supplies := Supplies(60, 64)).select()
    assert supplies.drawn == [256]
    assert (end.candidates, end.supplies_tried, end.set_aside) == (256, 1, 0)


def test_slow_supplies_give_way_and_leave_no_pattern_behind():
    patterns, end = (supplies := Supplies(0, 2, 60, 64)).select()
    assert supplies.drawn == [64, 64, 256]
    assert (end.candidates, end.supplies_tried, end.set_aside) == (256, 3, 128)
    np.testing.assert_array_equal(patterns, Supplies(60).select()[0])


def test_where_all_are_slow_the_best_goes_on():
    _, end = (supplies := Supplies(1, 3, 2)).select()
    assert supplies.drawn == [64, 80 * 64, 64]
    assert (end.candidates, end.set_aside) == (80 * 64, 128)


def test_the_limit_counts_every_supply():
    with pytest.raises(InputError, match=r"of 872 candidates.*best of 3 NET1s.*took 128"):
        Supplies(1, 3, 2).select(max_candidates=1_000)


def test_a_list_whose_first_net1_starves_is_filled_by_another():
    settings = NetworkSettings(selection={"size": 600, "aim": 300_000, "max_candidates": 400_000})
    items = walk_items(settings.walks, 204)
    net1, _ = train_net1(items.opposed("B")[0], settings.learning, settings.net1, 204, "B")
    base, tallies = pseudo_base(net1, items, "B", settings, 204)
    assert tallies["end"].supplies_tried > 1
    assert obeys_rules(base.patterns, base.targets, base.controls)
    alone = NetworkSettings(selection=settings.selection.model_dump() | {"max_net1s": 1})
    with pytest.raises(InputError, match="Rule R3"):
        pseudo_base(net1, items, "B", alone, 204)
