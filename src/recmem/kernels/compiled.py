"""Numba decorators whose cache is safe on a file system shared by many jobs and nodes.

Numba notices edits only to the file that defines a function, and numbers its cache files in a way
that two kinds of CPU can race for. So each state of the code and each CPU gets its own folder.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
from filelock import FileLock
from numba._dispatcher import compute_fingerprint
from numba.core.caching import UserProvidedCacheLocator
from platformdirs import user_cache_dir

from recmem.base.fingerprints import code_digest

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing calls these functions through a C pointer, and the wrappers are slow to compile.
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def inner(function: Function) -> Function:
    """Compile a function that only other compiled functions call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Like `inner`, for a few lines inside a hot loop."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, _nrt=False, **OPTIONS)
    return cast(Function, compiled(function))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, on first use, and keep the result on disk."""

    versions: dict[bytes, Any] = {}

    def call(*arguments: Any) -> Any:
        # Working out the types in Python can take longer than the kernel does.
        if (types := compute_fingerprint(arguments)) not in versions:
            versions[types] = _compiled(function, tuple(map(numba.typeof, arguments)))
        return versions[types](*arguments)

    call.__doc__ = function.__doc__
    return cast(Function, call)


def _compiled(function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    folder = _cache_folder(function)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Jobs that start together wait for the first to compile, and then load its work.
        with FileLock(folder / f"{function.__name__}.lock"):
            default = numba.config.CACHE_LOCATOR_CLASSES
            numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{_Locator.__name__}"
            try:
                return numba.njit(signature, cache=True, nogil=True, **OPTIONS)(function)
            finally:
                numba.config.CACHE_LOCATOR_CLASSES = default
    except OSError:  # a read-only or full cache costs time, never the run
        return numba.njit(signature, nogil=True, **OPTIONS)(function)


class _Locator(UserProvidedCacheLocator):
    """Numba's own locators go by the source's path, and fall back on the installation's folder."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator":
        locator = cls(function, source)
        locator._cache_path = str(_cache_folder(function))
        return locator


def _cache_folder(function: Callable[..., Any]) -> Path:
    machine = (
        llvmlite.binding.get_host_cpu_name(),
        llvmlite.binding.get_host_cpu_features().flatten(),
        numba.config.CPU_NAME,
        numba.__version__,
        sys.version,
    )
    code = code_digest(Path(function.__code__.co_filename))
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("recmem")
    return Path(root, hashlib.sha256(repr((machine, code)).encode()).hexdigest()[:16])
