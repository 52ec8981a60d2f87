"""Run the network simulations at full size on each seed given, and check what they should show.

python benchmarks/network_seeds.py 301 302 303
python benchmarks/network_seeds.py --bases-only $(seq 401 430)
"""

import argparse
import sys
import time

import numpy as np
import pandas as pd
import yaml
from scipy.spatial.distance import cdist, pdist

from recmem.base.errors import InputError
from recmem.network.error_tables import curve_rows, error_tests, final_errors
from recmem.network.matching import matching_tests
from recmem.network.material import distorted_base, pseudo_base
from recmem.network.net1 import train_net1
from recmem.network.net2 import learning_curve
from recmem.network.refresh import ListSequence, retention
from recmem.network.retention_table import final_retention
from recmem.network.settings import LISTS, NetworkSettings
from recmem.network.walks import walk_items

MOST_CANDIDATES = 10_000_000


def obeys_rules(base, min_distance):
    """R1 to R3 in float64, from their definitions and with none of the selection's code."""
    patterns, lists = base.patterns.astype(np.float64), (base.targets, base.controls)
    to_targets, to_controls = (cdist(patterns, items).min(axis=1) for items in lists)
    far, near = (cdist(items, [patterns.mean(axis=0)]).mean() for items in lists)
    closest_pair = pdist(patterns).min() / np.sqrt(patterns.shape[1])
    return all(to_controls < to_targets) and closest_pair > min_distance and far > near


def fill(items, seed, settings):
    """The four bases, each list's first NET1, and what was expected of the selection."""
    bases, net1s, met = [], {}, {}
    for name in LISTS:
        targets, _ = items.opposed(name)
        net1s[name], _ = train_net1(targets, settings.learning, settings.net1, seed, name)
        for base, tallies in (
            pseudo_base(net1s[name], items, name, settings, seed),
            distorted_base(items, name, settings, seed),
        ):
            label, end = f"{base.material} {name}", tallies["end"]
            candidates = end.candidates + end.set_aside
            met[f"{label}: size"] = len(base.patterns) == settings.selection.size
            met[f"{label}: rules"] = obeys_rules(base, settings.selection.min_distance)
            met[f"{label}: candidates"] = candidates <= MOST_CANDIDATES
            if base.material == "pseudo":
                print(f"  {label}: {candidates:,} candidates from {end.supplies_tried} NET1s")
            bases.append(base)
    return bases, net1s, met


def simulate(items, bases, net1s, seed, settings):
    """What was expected of NET2 and the matching models."""
    replications = range(1, settings.net2.replications + 1)
    curves, matches, retained = [], [], []
    for base in bases:
        name = base.target_list
        runs = [
            learning_curve(base, settings.learning, settings.net2, seed, r) for r in replications
        ]
        curves.append(curve_rows(base.material, name, replications, np.array(runs)))
        if base.material == "pseudo":
            matches += matching_tests(base, settings.matching.gammas)
            sequence = ListSequence(net1s[name], *items.opposed(name), settings)
            retained += retention(sequence, seed, name)
    errors, matches = final_errors(pd.concat(curves)), pd.DataFrame(matches)
    advantage = (errors.control_rms - errors.target_rms).groupby(errors.material).mean()
    tests = error_tests(errors).query("effect == 'list'").set_index("material")
    for material, test in tests.iterrows():
        print(f"  {material}: advantage {advantage[material]:.4f}, F {test.f:,.0f}, p {test.p:.0e}")
    print(f"  matching: largest t {matches.t.max():.2f}")
    print(final_retention(pd.DataFrame(retained)).drop(columns="epoch").round(3).to_string())
    return {
        "pseudo": 0.09 <= advantage.pseudo <= 0.13 and tests.f.pseudo > 5_000,
        "distorted": -0.010 <= advantage.distorted <= -0.002 and tests.p.distorted < 0.05,
        "matching": np.isfinite(matches.t).all() and not any((matches.t > 0) & (matches.p < 0.05)),
    }


def check(seed, settings, bases_only):
    print(f"Seed {seed}")
    start, items = time.process_time(), walk_items(settings.walks, seed)
    try:
        bases, net1s, met = fill(items, seed, settings)
    except InputError as error:
        print(f"  FAILS. {error}")
        return False
    print(f"  bases made and checked in {time.process_time() - start:.1f} CPU s")
    if not bases_only:
        met |= simulate(items, bases, net1s, seed, settings)
    failed = [name for name in met if not met[name]]
    print(f"  FAILS {failed}" if failed else "  as expected", flush=True)
    return not failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="+")
    parser.add_argument("--network", type=yaml.safe_load, default={}, help="settings, as YAML")
    parser.add_argument("--bases-only", action="store_true", help="stop once the bases are checked")
    arguments = parser.parse_args()
    network = NetworkSettings(**arguments.network)
    results = [check(seed, network, arguments.bases_only) for seed in arguments.seeds]
    print(f"{sum(results)} of {len(results)} seeds as expected")
    sys.exit(not all(results))
