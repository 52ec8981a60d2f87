"""Makes the two lists."""

from recmem.network.images import read_items
from recmem.network.items import Items
from recmem.network.settings import NetworkSettings
from recmem.network.walks import walk_items


def make_items(settings: NetworkSettings, seed: int, contents: object) -> Items:
    """`contents` stands for the images, so that a change in them reruns this."""
    return (
        read_items(settings.images, seed) if settings.images else walk_items(settings.walks, seed)
    )
