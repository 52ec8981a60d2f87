"""Model fits and mimicry beside MPTinR, in CPU seconds on one core.

Both fit the same mimicry replicates of the simulated example. MPTinR gets a sample of them, its
default five starts, and the equation files in ../shared/models; without those it is left out.
"""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from search_accuracy import EXHAUSTIVE, SHARED, mimicry_data

import recmem
from recmem.base.settings import read_yaml
from recmem.fitting.fits import batches
from recmem.fitting.search import QUICK, search
from recmem.models.files import parse_model
from recmem.simulation.cross_fit import cross_fit
from recmem.simulation.replicates import Replicates

SAMPLE = 4
TARGETS = {("word", "2htm"): 3500, ("word", "uvsd"): 12_000}
BOUNDS = {
    "2htm": {"l*": (-10, 10)},
    "uvsd": {
        "c1*": (-np.inf, np.inf),
        "c[2-5]*": (0, np.inf),
        "mu*": (0, np.inf),
        "sg": (0.001, np.inf),
    },
}
# The files' order of the trees in a condition: weak left, weak right, strong left, and so on.
FILE_ORDER = [2, 3, 0, 1, 4]
NEW_MODEL = """
import time
start = time.perf_counter()
import pandas as pd, recmem
model = recmem.load_model({path!r}, bounds={{"mu": [0, 9], "c": [-9, 9]}})
fits = recmem.fit(model, pd.DataFrame({{"h": [70, 60], "m": 30, "f": 20, "r": 80}})).fits
print([time.perf_counter() - start, float(fits.g2.max())])
"""


def rows():
    example = recmem.load_study(example=True)
    pair, peer_total = example._lineup.only(["2htm", "uvsd"]), 0.0
    for batch in batches(pair, example._data.datasets):
        session, sources = batch.datasets[0].session, mimicry_data(batch, 5)
        counts = np.vstack(list(sources.values()))
        sample = np.linspace(0, len(counts) - 1, SAMPLE).astype(int)
        for name, engine in batch.engines.items():
            start = time.process_time()
            g2 = search(engine, counts, QUICK).g2
            ours_s = (time.process_time() - start) / len(counts)
            best = np.concatenate(
                [search(engine, part, EXHAUSTIVE).g2 for part in np.array_split(counts, 20)]
            )
            row = {
                "work": f"{name} fit inside mimicry, {session} design",
                "peer": f"MPTinR, {SAMPLE} of the {len(counts)}",
                "ours_s": ours_s,
                "peer_s": None,
                "target": TARGETS.get((session, name)),
                "accuracy": closeness(g2 - best),
            }
            if peer := word_model_in_mptinr(name, counts[sample]):
                row["peer_s"] = peer[0] / SAMPLE
                row["accuracy"] += f"; MPTinR {closeness(peer[1] - best[sample])}"
                peer_total += row["peer_s"] * 3000 * len(batch.datasets)
            yield row
    yield whole_mimicry(pair, example._data.datasets, peer_total)
    yield from roc6()
    yield new_model()


def closeness(excess):
    return f"{np.mean(excess <= 0.05):.1%} within 0.05, mean excess {excess.clip(min=0).mean():.4f}"


def whole_mimicry(pair, datasets, peer_total):
    start = time.process_time()
    samples = [cross_fit(pair, data, Replicates(1, "example", 1, 1000)) for data in datasets]
    return {
        "work": f"The paper's mimicry, {6000 * len(datasets):,} fits",
        "peer": "MPTinR, extrapolated from the four rows above",
        "ours_s": time.process_time() - start,
        "peer_s": peer_total or None,
        "target": 4000,
        "accuracy": f"{sum(s.arrays['failed',].sum() for s in samples):.0f} fits not converged",
    }


def roc6():
    if not SHARED.exists():
        return
    counts = pd.read_csv(SHARED / "data/roc6.csv").drop(columns="exp").iloc[::10]
    models = read_yaml(SHARED / "studies/roc6.yaml")["models"]
    models = [model | {"file": SHARED / "models" / Path(model["file"]).name} for model in models]
    best = pd.read_csv(SHARED / "reference/roc6_g2.csv", index_col="participant").loc[counts.id]
    best = best[[model["name"] for model in models]].to_numpy()
    start = time.process_time()
    g2 = recmem.fit(models, counts, columns={"participant": "id"}).fits.g2.to_numpy()
    row = {
        "work": f"roc6, every tenth participant, {len(g2)} fits",
        "peer": "MPTinR",
        "ours_s": time.process_time() - start,
        "peer_s": None,
        "target": None,
        "accuracy": closeness(g2 - best.ravel()),
    }
    limits = [
        {key: tuple(map(float, pair)) for key, pair in m.get("bounds", {}).items()} for m in models
    ]
    peers = [
        mptinr(m["file"].read_text(), b, counts.drop(columns="id"))
        for m, b in zip(models, limits, strict=True)
    ]
    if all(peers):
        row["peer_s"] = sum(peer[0] for peer in peers)
        row["accuracy"] += f"; MPTinR {closeness(np.transpose([peer[1] for peer in peers]) - best)}"
    yield row


def new_model():
    with TemporaryDirectory() as folder:
        (path := Path(folder, "new.model")).write_text(
            "pnorm(mu-c)\npnorm(c-mu)\n\npnorm(-c)\npnorm(c)\n"
        )
        command = [sys.executable, "-c", NEW_MODEL.format(path=str(path))]
        seconds, g2 = json.loads(subprocess.check_output(command))
    work = "A new model file through the API, from import to first fits"
    return {
        "work": work,
        "ours_s": seconds,
        "limit_s": 3,
        "accuracy": f"G² {g2:.0e} where 0 is exact",
    }


def word_model_in_mptinr(name, counts):
    if not SHARED.exists():
        return None
    by_tree = counts.reshape(len(counts), -1, 5, 6)[:, :, FILE_ORDER]
    trees = (SHARED / "models" / f"word_{name}.model").read_text().strip().split("\n\n")
    text = "\n\n".join(trees[: 5 * by_tree.shape[1]]) + "\n"  # one condition is the Picture design
    return mptinr(text, BOUNDS[name], pd.DataFrame(by_tree.reshape(len(counts), -1)))


def mptinr(text, bounds, counts):
    """CPU seconds and each G², or None where MPTinR is not installed."""
    probe = ["Rscript", "-e", "library(MPTinR)"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        return None
    ranges = parse_model(text, "peer.model", bounds).ranges
    table = pd.DataFrame({name: vars(allowed) for name, allowed in ranges.items()}).T
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("counts.csv", "peer.model", "bounds.csv")]
        counts.to_csv(paths[0], index=False)
        paths[1].write_text(text)
        table[["lower", "upper"]].to_csv(paths[2])
        printed = subprocess.check_output(
            ["Rscript", Path(__file__).with_suffix(".R"), *paths], text=True
        )
    seconds, *g2 = map(float, printed.split())
    return seconds, np.array(g2)
