"""The working folder's configuration and study files."""

import re
from pathlib import Path
from typing import Any

from recmem.base.errors import InputError
from recmem.base.settings import read_yaml, validated
from recmem.study.config import Config

CONFIG_FILE, STUDIES = Path("config", "config.yaml"), Path("config", "studies")
# A study's name becomes a folder and a wildcard. A comma would split the wildcard on a cluster.
STUDY_NAME = re.compile(r"\w[\w .+()-]*")
RESERVED_NAME = "network"


def read_config(overrides: dict[str, Any]) -> Config:
    """`overrides` are the values of Snakemake's --config and --configfile."""
    values = read_yaml(CONFIG_FILE) if CONFIG_FILE.exists() else {}
    origin = f"{CONFIG_FILE} or the command line" if overrides else str(CONFIG_FILE)
    return validated(Config, _merged(values, overrides), origin)


def _merged(value: Any, override: Any) -> Any:
    if not (isinstance(value, dict) and isinstance(override, dict)):
        return override
    return value | {key: _merged(value.get(key), own) for key, own in override.items()}


def study_files(folder: Path = STUDIES) -> list[Path]:
    paths = sorted(p for p in folder.glob("[!.]*") if p.suffix.lower() in (".yaml", ".yml"))
    taken = {RESERVED_NAME}
    for path in paths:
        if not STUDY_NAME.fullmatch(path.stem) or path.stem.casefold() in taken:
            raise InputError(
                f"{path}: a study's results go to a folder of the same name. Rename it with "
                f"letters, digits, spaces, - and _, unlike any other study or {RESERVED_NAME!r}."
            )
        taken.add(path.stem.casefold())
    return paths
