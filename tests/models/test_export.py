import numpy as np
import pytest
import yaml
from designs import PICTURE, THRESHOLD, keys_of

import recmem
from recmem.models.export import write_equations


@pytest.mark.parametrize(
    "model",
    [
        "2htm",
        "2htm-free",
        "uvsd",
        {"name": "a/b", "family": "2htm", "restrictions": ["Dn < Do_weak"]},
    ],
)
def test_exported_equations_give_the_same_fits(tmp_path, model):
    analysis = recmem.fit(
        model, recmem.simulate("2htm", THRESHOLD, 80, 4, **keys_of(PICTURE)), **keys_of(PICTURE)
    )
    write_equations(tmp_path, analysis._lineup, analysis._data.datasets, simulated=True)
    (path,) = (tmp_path / "all").glob("*.model")
    bounds = yaml.safe_load(path.read_text().splitlines()[1].removeprefix("# "))["bounds"]
    again = recmem.fit(
        recmem.load_model(path, bounds=bounds), tmp_path / "all" / "counts.csv", simulated=True
    )
    np.testing.assert_allclose(again.fits[["g2", "df"]], analysis.fits[["g2", "df"]], atol=0.01)
    with pytest.raises(recmem.InputError, match="Add 'simulated: true'"):
        recmem.fit(recmem.load_model(path, bounds=bounds), tmp_path / "all" / "counts.csv")
