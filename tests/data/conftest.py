import pytest

from recmem.data.read import read_data
from recmem.data.source import Source


@pytest.fixture
def read(tmp_path):
    """Save text, or use the files already saved, and read them as a study would."""

    def read(text, key="trials", name="data.csv", encoding="utf-8", unit="ms", names=(), **keys):
        if text is not None:
            (tmp_path / name).write_bytes(text.encode(encoding))
        if key == "trials":
            keys = {"task": "old-new", "scale": 4} | keys
        return read_data(Source(**{key: tmp_path / name}, **keys), "study.yaml", unit, names)

    return read
