"""Random streams named after their purpose, so that no result depends on job order or size."""

import hashlib
import json

import numpy as np


def stream(seed: int, *purpose: str | int) -> np.random.Generator:
    digest = hashlib.sha256(json.dumps([seed, *purpose], default=int).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))
