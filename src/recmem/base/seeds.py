"""Random streams named after their purpose, so that no result depends on job order or size."""

import hashlib
import json

import numpy as np

_as_json = json.JSONEncoder(default=int).encode


def stream(seed: int, *purpose: str | int) -> np.random.Generator:
    digest = hashlib.sha256(_as_json([seed, *purpose]).encode()).digest()
    return np.random.Generator(np.random.PCG64(int.from_bytes(digest[:16])))
