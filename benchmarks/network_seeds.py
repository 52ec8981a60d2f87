"""Run the network simulations at full size on each seed given, and check what they should show.

python benchmarks/network_seeds.py 201 202 203 204 205
"""

import argparse
import sys

import numpy as np
import pandas as pd
import yaml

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


def simulate(seed, settings):
    items, replications = walk_items(settings.walks, seed), range(1, settings.net2.replications + 1)
    curves, matches, retained, candidates = [], [], [], []
    for name in LISTS:
        targets, controls = items.opposed(name)
        net1, _ = train_net1(targets, settings.learning, settings.net1, seed, name)
        pseudo, tallies = pseudo_base(net1, items, name, settings, seed)
        for base in (pseudo, distorted_base(items, name, settings, seed)[0]):
            runs = [
                learning_curve(base, settings.learning, settings.net2, seed, replication)
                for replication in replications
            ]
            curves.append(curve_rows(base.material, name, replications, np.array(runs)))
        matches += matching_tests(pseudo, settings.matching.gammas)
        retained += retention(ListSequence(net1, targets, controls, settings), seed, name)
        candidates.append(tallies["end"].candidates)
    errors = final_errors(pd.concat(curves))
    return errors, pd.DataFrame(matches), final_retention(pd.DataFrame(retained)), candidates


def check(seed, settings):
    try:
        errors, matches, retained, candidates = simulate(seed, settings)
    except InputError as error:
        print(f"Seed {seed}: FAILS. {error}")
        return False
    advantage = (errors.control_rms - errors.target_rms).groupby(errors.material).mean()
    tests = error_tests(errors).query("effect == 'list'").set_index("material")
    expectations = {
        "pseudo": 0.09 <= advantage.pseudo <= 0.13 and tests.f.pseudo > 5_000,
        "distorted": -0.010 <= advantage.distorted <= -0.002 and tests.p.distorted < 0.05,
        "matching": np.isfinite(matches.t).all() and not any((matches.t > 0) & (matches.p < 0.05)),
    }
    failed = [name for name, met in expectations.items() if not met]
    print(f"Seed {seed}: {f'FAILS {failed}' if failed else 'as expected'}")
    print(f"  candidates: {candidates[0]:,} and {candidates[1]:,}")
    for material, test in tests.iterrows():
        print(f"  {material}: advantage {advantage[material]:.4f}, F {test.f:,.0f}, p {test.p:.0e}")
    print(f"  matching: largest t {matches.t.max():.2f}")
    print(retained.drop(columns="epoch").round(3).to_string(), flush=True)
    return not failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="+")
    parser.add_argument("--network", type=yaml.safe_load, default={}, help="settings, as YAML")
    arguments = parser.parse_args()
    results = [check(seed, NetworkSettings(**arguments.network)) for seed in arguments.seeds]
    sys.exit(not all(results))
