"""One fit of the paper's mixed model, from a table of trials, beside lme4 and mixedlm."""

import runpy
import shutil
import subprocess
import time
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from recmem.rt.mixed import MixedModel
from recmem.rt.terms import model_terms

PROJECT = Path(__file__).parents[1]
REFERENCE = PROJECT.parent / "shared/data/simulated_mixed_model.csv"
FITS = 501  # together they take about as long as one fit of the faster peer
# Written out, since mixedlm reads no brackets in the fixed part.
FORMULA = (
    "rt ~ session + strength + p_detect + session:strength + session:p_detect"
    " + (strength + p_detect | participant) + (strength + p_detect | cell)"
)


def rows():
    if REFERENCE.exists():
        trials = pd.read_csv(REFERENCE)
    else:
        simulate = runpy.run_path(PROJECT / "tests/rt/trials.py")["simulated_trials"]
        trials = simulate(np.random.default_rng(1)).drop(columns="condition")
    trials["cell"] = trials.participant + ":" + trials.session
    ours_s, ours = np.median([recmem_fit(trials) for _ in range(FITS)], axis=0)
    peers = {"lme4": (lme4_fit(trials), 1000), "mixedlm": (mixedlm_fit(trials), 400)}
    best = min([thorough_deviance(trials), *(fit[1] for fit, _ in peers.values() if fit)])
    for peer, (fit, target) in peers.items():
        theirs = f"; {peer} {fit[1] - best:z.4f}" if fit else ""
        yield {
            "work": f"Mixed model, {len(trials):,} simulated trials",
            "peer": peer,
            "ours_s": float(ours_s),
            "peer_s": fit[0] if fit else None,
            "target": target,
            "accuracy": f"deviance {ours - best:z.4f} above the optimum{theirs}",
        }


def recmem_fit(trials):
    start = time.process_time()
    terms = model_terms(trials)
    model = MixedModel(terms.cells)
    fit = model.fit(terms.fixed(), model.starts())
    return time.process_time() - start, fit.deviance


def thorough_deviance(trials):
    terms, rng = model_terms(trials), np.random.default_rng(1)
    model = MixedModel(terms.cells)
    shape = model.starts()[0].shape
    starts = (rng.normal(0, 10 ** rng.uniform(-2, 0), shape) for _ in range(100))
    return model.fit(terms.fixed(), starts).deviance


def lme4_fit(trials):
    probe = ["Rscript", "-e", "library(lme4)"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        return None
    with TemporaryDirectory() as folder:
        trials.to_csv(path := Path(folder, "trials.csv"), index=False)
        command = ["Rscript", Path(__file__).with_suffix(".R"), path, FORMULA]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return tuple(map(float, printed.split()))


def mixedlm_fit(trials):
    if not find_spec("mixedlm"):
        return None
    import mixedlm

    start = time.process_time()
    contrasts = {"session": "sum", "strength": "sum"}
    fit = mixedlm.lmer(FORMULA, trials, REML=False, contrasts=contrasts)
    return time.process_time() - start, float(fit.deviance)


if __name__ == "__main__":
    print(pd.DataFrame(rows()).to_string(index=False))
