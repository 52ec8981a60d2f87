import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.ndimage import label

from recmem.base.errors import InputError
from recmem.network.images import read_items
from recmem.network.settings import Images, Walks
from recmem.network.walks import walk_items


@given(st.integers(0, 10**6), st.sampled_from(["discard", "turn"]))
def test_walks_are_distinct_connected_centred_and_balanced(seed, at_edge):
    items = walk_items(Walks(at_edge=at_edge), seed)
    assert items.list_a.shape == items.list_b.shape == (53, 13, 13)
    images = np.vstack([items.list_a, items.list_b])
    assert len(np.unique(images, axis=0)) == 106
    for image in images:
        assert label(image)[1] == 1
        assert image.sum() <= 40
        assert all(abs(at.min() - (12 - at.max())) <= 1 for at in image.nonzero())
    distances = np.sqrt(((images - images.mean(axis=0)) ** 2).sum(axis=(1, 2)))
    assert abs(distances[:53].mean() - distances[53:].mean()) < 0.01


def test_a_random_split_deals_the_same_walks_differently():
    balanced, plain = (walk_items(Walks(split=split), 1) for split in ("balanced", "random"))
    assert not np.array_equal(balanced.list_a, plain.list_a)
    pooled = (np.unique(np.vstack(items.opposed("A")), axis=0) for items in (balanced, plain))
    np.testing.assert_array_equal(*pooled)


def test_too_few_possible_walks_name_the_setting():
    with pytest.raises(InputError, match=r"Only 2 of 6 distinct walks.*network\.walks"):
        walk_items(Walks(steps=1, per_list=3), 1)


@pytest.fixture
def pictures(tmp_path):
    """Two images in list A and three in list B, in the modes that drawing programs save."""
    pixels = np.random.default_rng(1).random((5, 6, 9)) < 0.4
    names = ["a/1.png", "a/2.BMP", "b/Müller.png", "b/x y.gif", "b/z.tif"]
    for image, name, mode in zip(pixels, names, ["1", "RGB", "RGBA", "P", "L"], strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(image).convert("L").convert(mode).save(tmp_path / name)
    for clutter in ("a/Thumbs.db", "a/._1.png"):
        (tmp_path / clutter).write_text("not an image")
    return Images(list_a=tmp_path / "a", list_b=tmp_path / "b"), pixels


def test_a_users_images_become_the_lists(pictures):
    folders, pixels = pictures
    items = read_items(folders, seed=1)
    np.testing.assert_array_equal(items.list_a, pixels[:2])
    np.testing.assert_array_equal(items.list_b, pixels[2:])


def test_a_users_images_can_be_dealt_again_into_balanced_lists(pictures):
    folders, pixels = pictures
    items = read_items(folders.model_copy(update={"split": "balanced", "balance": 0.03}), seed=1)
    images = np.vstack([items.list_a, items.list_b])
    for image, source in zip(images, items.sources, strict=True):
        np.testing.assert_array_equal(image, Image.open(source).convert("1"))
    assert len(items.list_a) == 2 and not np.array_equal(images, pixels)
    distances = np.sqrt(((images - pixels.mean(axis=0)) ** 2).sum(axis=(1, 2)))
    assert abs(distances[:2].mean() - distances[2:].mean()) < 0.03


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: Image.new("L", (9, 6), 128).save(path), "row 1, column 1.*neither black"),
        (lambda path: Image.new("I;16", (9, 6), 3000).save(path), "neither black"),
        (lambda path: Image.new("RGBA", (9, 6)).save(path), "opaque"),
        (lambda path: Image.new("1", (6, 9)).save(path), "6 × 9 pixels.*same size"),
        (lambda path: Image.new("1", (400, 400)).save(path), "limit is 90,000"),
        (lambda path: path.write_text("text"), "cannot be read"),
        (lambda path: path.write_bytes(path.with_name("1.png").read_bytes()), "the same as"),
    ],
)
def test_a_faulty_image_is_named(pictures, spoil, message):
    folders, _ = pictures
    spoil(folders.list_a / "bad.png")
    with pytest.raises(InputError, match=rf"bad\.png.*{message}"):
        read_items(folders, seed=1)


@pytest.mark.parametrize(("name", "message"), [("nowhere", "not a folder"), (".", "0 images")])
def test_a_folder_without_images_is_named(pictures, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        read_items(Images(list_a=pictures[0].list_a, list_b=tmp_path / name), seed=1)
