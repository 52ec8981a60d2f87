import pandas as pd

import recmem
from recmem.analyses.fits.table1 import table1
from recmem.fitting.tables import mean_parameters


def test_a_mean_that_rests_on_someone_at_ceiling_is_marked():
    trees = [{"stimulus": "old", "strength": s} for s in ("hard", "easy")] + [{"stimulus": "new"}]
    rest = [40, 30, 20, 10]
    counts = [[10, 20, 30, 40, 0, 0, 0, 100, *rest], [10, 20, 30, 40, 5, 10, 25, 60, *rest]]
    frame = pd.DataFrame(counts).add_prefix("c")
    study = recmem.fit("evsd", frame, task="old-new", scale=4, trees=trees)
    goodness, means = study.compare()["goodness_of_fit"], mean_parameters(study.parameters)
    assert dict(means.set_index("parameter").not_unique.loc[lambda n: n > 0]) == {"mu_easy": 1}
    table = table1(goodness, means, ["evsd"], {"evsd": "evsd"}, "")
    assert [name for _, name, cell in table.rows if "†" in cell] == ["μ (easy)"]
    assert "†" in table.note
