"""The image files of the human experiment."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from recmem.base.arrays import Floats
from recmem.base.errors import InputError
from recmem.network.trial_list import GREY_LEVELS, Experiment

CROSS_COLOUR = (255, 0, 0)
ARM_SHARE, THICKNESS_SHARE = 1 / 26, 1 / 130  # of the image's side


def write_images(
    experiment: Experiment,
    shape: tuple[int, ...],
    side: int,
    folder: Path,
    random: np.random.Generator,
) -> pd.DataFrame:
    """Return the trials with their `image`, and the centre of any cross, from the top left."""
    if max(shape) > side:
        raise InputError(
            f"Items of {shape[1]} × {shape[0]} pixels do not fit images of {side} × {side}. "
            "Raise network.stimuli.image_size."
        )
    folder.mkdir()
    for name, pixels in experiment.stimuli.items():
        _enlarged(pixels.reshape(shape), side).save(folder / f"{name}.png")
    trials = experiment.trials.assign(image=experiment.trials.stimulus + ".png")
    crossed = trials[trials.cross == 1]
    arm, half = round(side * ARM_SHARE), round(side * THICKNESS_SHARE)
    centres = random.integers(arm, side - arm, (len(crossed), 2))
    for trial, (x, y) in zip(crossed.itertuples(), centres.tolist(), strict=True):
        image = _enlarged(experiment.stimuli[trial.stimulus].reshape(shape), side).convert("RGB")
        for wide, high in ((arm, half), (half, arm)):
            ImageDraw.Draw(image).rectangle((x - wide, y - high, x + wide, y + high), CROSS_COLOUR)
        trials.loc[trial.Index, "image"] = name = f"{trial.stimulus}_cross{trial.trial}.png"
        image.save(folder / name)
    places = pd.DataFrame(centres, crossed.index, ["cross_x", "cross_y"], dtype="Int64")
    return trials.assign(image="images/" + trials.image).join(places)


def _enlarged(pixels: Floats, side: int) -> Image.Image:
    """Each pixel as a square of the largest whole size that fits, centred on black."""
    scale = side // max(pixels.shape)
    greys = np.round(pixels * GREY_LEVELS).astype(np.uint8).repeat(scale, 0).repeat(scale, 1)
    image = Image.new("L", (side, side))
    image.paste(Image.fromarray(greys), ((side - greys.shape[1]) // 2, (side - len(greys)) // 2))
    return image
