"""Modelling of recognition memory. docs/python.md describes the names that this exports."""

from importlib import import_module
from typing import Any

from recmem.base.errors import InputError

__all__ = ["Analysis", "InputError", "fit", "load_model", "load_study", "simulate"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: every job imports this package, and most need little of it.
    if name in __all__:
        return getattr(import_module("recmem.api"), name)
    raise AttributeError(f"module 'recmem' has no attribute {name!r}")
