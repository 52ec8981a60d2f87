from pathlib import Path

import pytest
import yaml

from recmem.network.material import pseudo_base
from recmem.network.net1 import train_net1
from recmem.network.settings import NetworkSettings
from recmem.network.walks import walk_items


@pytest.fixture(scope="session")
def small_config():
    return yaml.safe_load(Path(__file__).with_name("small.yaml").read_text())


@pytest.fixture(scope="session")
def paper_items():
    return walk_items(NetworkSettings().walks, seed=1)


@pytest.fixture(scope="session")
def paper_net1(paper_items):
    settings = NetworkSettings()
    return train_net1(paper_items.opposed("A")[0], settings.learning, settings.net1, 1, "A")[0]


@pytest.fixture(scope="session")
def paper_base(paper_items, paper_net1):
    return pseudo_base(paper_net1, paper_items, "A", NetworkSettings(), seed=1)[0]
