"""The points that Musca, Rousset & Ans leave open, and how this run settled them."""

import json
from typing import Any

from recmem.network.settings import NetworkSettings
from recmem.presentation.blocks import Table

CHOICES = {
    "walks.at_edge": "A walk that reaches the edge of the grid",
    "walks.split": "Dealing the items into lists (the paper's is random)",
    "walks.balance": "Largest gap between balanced lists' mean distances to the grand centroid",
    "learning.biases": "Sigmoid units have biases",
    "learning.shuffle": "Online updates come in a new order each epoch",
    "learning.over_outputs": "The loss over the output units",
    "net1.loss": "NET1's loss",
    "net1.tolerance": "NET1 learns until every output is this close",
    "reinjections": "Passes after the first, in reverberation",
    "selection.r3": "R3 (stepwise: each new pattern leaves the base meeting it, or closer; "
    "sparing: it also leaves nine tenths of the margin)",
    "selection.aim": "Another NET1 is tried while a base is forecast to need more candidates than",
    "selection.max_net1s": "NET1s tried for a base, at most",
    "selection.max_candidates": "Candidates stream until the base is full, or up to",
    "net2.loss": "NET2's loss",
    "net2.epochs": "NET2's epochs",
    "matching.gammas": "The matching models' values of γ",
    "refresh.epochs": "Epochs on the second list",
    "refresh.rate": "Learning rate for the second list and for transfer",
    "refresh.rehearsed_per_item": "Pseudo-items rehearsed for each new item",
    "refresh.stored": "Pseudo-items in Robins's store",
    "refresh.stored_density": "Share of their input pixels that are on (null: as in the new list)",
    "refresh.transferred": "Pseudo-patterns that teach the second network",
}
NOT_SCIENTIFIC = ("enabled", "stimulus_sets", "net2.shard_size")


def choices(settings: NetworkSettings) -> Table:
    """The open points, and then any other setting that differs from its default."""
    values, defaults = (
        _flattened(s.model_dump(mode="json")) for s in (settings, NetworkSettings())
    )
    points = CHOICES | {
        key: "Changed from the default"
        for key, value in values.items()
        if key not in CHOICES and value != defaults.get(key) and key not in NOT_SCIENTIFIC
    }
    rows = [
        [point, key, _as_yaml(values[key])]
        for key, point in points.items()
        if not (settings.images and key.startswith("walks."))
    ]
    note = "Keys are under network in the configuration. All other values are the paper's."
    return Table(
        "Settings that the paper leaves open, or that differ from it",
        ["Point", "Key", "Value"],
        rows,
        note,
        text_columns=3,
    )


def _flattened(settings: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        inner = isinstance(value, dict)
        flat |= _flattened(value, f"{prefix}{key}.") if inner else {prefix + key: value}
    return flat


def _as_yaml(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
