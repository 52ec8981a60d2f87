import pandas as pd
import pytest
from matplotlib.figure import Figure

import recmem
from recmem.analyses.fits.diagrams import draw_models
from recmem.analyses.fits.table1 import table1
from recmem.fitting.tables import mean_parameters

FAMILIES = {"uvsd": "uvsd", "evsd": "evsd"}


def test_a_mean_without_someone_at_ceiling_is_marked():
    trees = [{"stimulus": "old", "strength": s} for s in ("hard", "easy")] + [{"stimulus": "new"}]
    rest = [40, 30, 20, 10]
    counts = [[10, 20, 30, 40, 0, 0, 0, 100, *rest], [10, 20, 30, 40, 5, 10, 25, 60, *rest]]
    frame = pd.DataFrame(counts).add_prefix("c")
    study = recmem.fit("evsd", frame, task="old-new", scale=4, trees=trees)
    goodness, means = study.compare()["goodness_of_fit"], mean_parameters(study.parameters)
    assert dict(means.set_index("parameter").undetermined.loc[lambda n: n > 0]) == {"mu_easy": 1}
    table = table1(goodness, means, ["evsd"], {"evsd": "evsd"}, "")
    assert [name for _, name, cell in table.rows if "†" in cell] == ["μ (easy)"]
    assert "†" in table.note


def test_the_share_of_misfits_is_against_the_simulated_reference():
    keys = {"task": "old-new", "scale": 4, "trees": [{"stimulus": "old"}, {"stimulus": "new"}]}
    study = recmem.fit("evsd", pd.DataFrame([[1, 2, 3, 4, 4, 3, 2, 1]]).add_prefix("c"), **keys)
    goodness = study.goodness_of_fit.assign(misfit_share=0.3, sparse=False)
    shares = {"p_simulated": 0.5, "rejected_share_simulated": 0.1, "samples": 99}
    summary = goodness[["session", "model"]].assign(general="", **shares)
    for found, share, words in (
        ({"simulated_summary": summary}, "10%", "simul"),
        ({}, "30%", "χ²"),
    ):
        table = table1(goodness, study.mean_parameters, ["evsd"], FAMILIES, "", found)
        assert ["", "Misfit", share] in table.rows
        assert words in table.note


def test_one_person_at_ceiling_does_not_move_the_means():
    truth = {"mu": 1.4, "sigma": 1.2, "c1": -0.5, "c2": 0.1, "c3": 0.6, "c4": 1.1, "c5": 1.7}
    keys = {"task": "old-new", "scale": 6, "trees": [{"stimulus": "old"}, {"stimulus": "new"}]}
    counts = recmem.simulate("uvsd", truth, 200, 10, **keys).drop(columns="simulated")
    counts.iloc[-1, 1:] = [1, 0, 0, 0, 0, 29, 12, 8, 5, 3, 1, 1]
    study = recmem.fit("uvsd", counts, **keys)
    assert study.parameters.query("model == 'uvsd' and parameter == 'mu'").estimate.max() > 100
    goodness, means = study.compare()["goodness_of_fit"], mean_parameters(study.parameters)
    cells = {name: c for _, name, c in table1(goodness, means, ["uvsd"], FAMILIES, "").rows}
    assert float(cells["μ"].removesuffix("†")) == pytest.approx(1.4, abs=0.1)
    draw_models(figure := Figure(), ["uvsd"], FAMILIES, "old-new", means)
    x, density = figure.axes[0].lines[1].get_data()
    assert x[density.argmax()] == pytest.approx(1.4, abs=0.1)
