from pathlib import Path

import numpy as np
import pytest
import yaml
from designs import PICTURE, THRESHOLD, keys_of

import recmem
from recmem.analyses.inputs.equations import equation_files, model_text
from recmem.data.design import DataSet
from recmem.models.lineup import Lineup
from recmem.models.recipe import Recipe
from recmem.tidy import write_csv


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
    (text, counts) = equation_files(analysis._lineup, analysis._data.datasets).values()
    (path := tmp_path / "exported.model").write_text(text)
    write_csv(counts, tmp_path / "counts.csv", simulated=True)
    bounds = yaml.safe_load(path.read_text().splitlines()[1].removeprefix("# "))["bounds"]
    again = recmem.fit(
        recmem.load_model(path, bounds=bounds), tmp_path / "counts.csv", simulated=True
    )
    np.testing.assert_allclose(again.fits[["g2", "df"]], analysis.fits[["g2", "df"]], atol=0.01)
    with pytest.raises(recmem.InputError, match="Add 'simulated: true'"):
        recmem.fit(recmem.load_model(path, bounds=bounds), tmp_path / "counts.csv")


def ordered_coins(restrictions):
    text = "".join(f"p{i}\n1 - p{i}\n\n" for i in range(60))
    categories = tuple(f"c{i}" for i in range(120))
    recipe = Recipe("m", file="m.model", text=text, restrictions=tuple(restrictions))
    return model_text(recipe.build(DataSet("all", "p", (1,) * 120, categories, None)), categories)


def test_a_long_order_stays_short_and_smooth():
    text = ordered_coins([" < ".join(f"p{i}" for i in range(60))])
    assert len(text) < 200_000
    assert "max" not in text


def test_a_web_of_orders_is_listed_and_not_built_in():
    text = ordered_coins(f"p{i} < p{i // 2 * 2 + step}" for i in range(58) for step in (2, 3))
    assert "# p0 < p2\n" in text
    assert len(text) < 10_000


def test_awkward_labels_each_get_a_file_that_windows_accepts():
    labels = ["ü" * 39 + "a", "ü" * 39 + "b", "Pre", "pre", "CON", "nul.1", "end.", "end ", "end"]
    lineup = Lineup(tuple(Recipe(name, file="m.model", text="p\n1 - p") for name in labels))
    datasets = [DataSet(session, "p", (1, 2), ("a", "b"), None) for session in labels]
    files = [Path(name) for name in equation_files(lineup, datasets) if name.endswith(".model")]
    assert len({str(path).lower() for path in files}) == len(labels) ** 2
    for part in {part for path in files for part in path.parts}:
        assert part == part.rstrip(". ")
        assert part.split(".")[0].upper() not in ("CON", "NUL")
    assert Path("end/end.model") in files
