"""The cache of compiled code, used by separate processes as a cluster's jobs use it."""

import os
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock
from running import WITHOUT_FLOCK, write_files

from recmem.base.fingerprints import PACKAGE

FILES = {
    "recmem/factor.py": """
from recmem.kernels.compiled import inner

@inner
def factor():
    return 2
""",
    "job.py": """
import os
exec(os.environ.get("FIRST", ""))

from recmem.kernels.compiled import kernel
from recmem.factor import factor

@kernel
def scaled(x):
    return factor() * x

print("result", scaled(21))
""",
}
EDIT = {"recmem/factor.py": FILES["recmem/factor.py"].replace("2", "10")}


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "recmem")
    return write_files(tmp_path, FILES)


def start(folder, *prefix, **environment):
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache"), "NUMBA_DEBUG_CACHE": "1"}
    return subprocess.Popen(
        [*prefix, sys.executable, folder / "job.py"],
        env=os.environ | cache | environment,
        stdout=subprocess.PIPE,
        text=True,
    )


def outcome(process):
    """The result, and whether its code came from the cache."""
    try:
        output, _ = process.communicate(timeout=300)
    finally:
        process.kill()
    assert process.returncode == 0
    return int(output.rpartition("result ")[2]), "data loaded" in output


def test_of_jobs_that_start_together_one_compiles(folder):
    jobs = [start(folder) for _ in range(3)]
    assert sorted(map(outcome, jobs)) == [(42, False), *[(42, True)] * 2]


def test_cached_code_runs_without_numbas_compiler_being_set_up(folder):
    assert outcome(start(folder)) == (42, False)
    refuse = "import numba; numba.core.base.BaseContext.refresh = lambda _: os._exit(1)"
    assert outcome(start(folder, FIRST=refuse)) == (42, True)


def test_each_kind_of_cpu_has_its_own_code(folder):
    other = {"NUMBA_CPU_NAME": "generic"}
    assert [outcome(job) for job in (start(folder), start(folder, **other))] == [(42, False)] * 2
    assert [outcome(job) for job in (start(folder), start(folder, **other))] == [(42, True)] * 2
    assert len(list(folder.glob("cache/*"))) == 2


def test_an_edit_to_an_imported_module_takes_effect(folder):
    assert outcome(start(folder)) == (42, False)
    write_files(folder, EDIT)
    assert outcome(start(folder)) == (210, False)


def test_a_copy_of_the_code_elsewhere_compiles_nothing(folder, tmp_path_factory):
    copy = shutil.copytree(folder, tmp_path_factory.mktemp("copy"), dirs_exist_ok=True)
    assert outcome(start(folder)) == (42, False)
    assert outcome(start(copy, NUMBA_CACHE_DIR=str(folder / "cache"))) == (42, True)


def test_nothing_needs_to_be_writable(folder):
    if subprocess.run(["sh", "-c", "unshare --mount true"], capture_output=True).returncode:
        pytest.skip("needs the right to mount a folder read-only")
    read_only = ["unshare", "--mount", "sh", "-c", 'mount --bind -o ro "$0" "$0" && "$@"', folder]
    assert outcome(start(folder, *read_only)) == (42, False)
    assert not (folder / "cache").exists()


def test_without_flock_a_killed_job_holds_up_no_other(folder):
    killed = "import numba; numba.core.dispatcher.Dispatcher.compile = lambda *_: os._exit(9)"
    with start(folder, FIRST=f"{WITHOUT_FLOCK}\n{killed}") as job:
        assert job.wait() == 9
    elsewhere = f"{WITHOUT_FLOCK}\nimport socket, time\nsocket.gethostname = lambda: 'other'"
    impatient = f"{elsewhere}\ntime.sleep = lambda _: os._exit(1)"
    assert [outcome(start(folder, FIRST=impatient)) for _ in "ab"] == [(42, False), (42, True)]


def test_a_suspended_job_or_a_damaged_cache_only_costs_time(folder):
    assert outcome(start(folder)) == (42, False)
    (cache,) = folder.glob("cache/*")
    with FileLock(cache / "lock"):
        brief = "import recmem.kernels.compiled as c; c.LONGEST_WAIT_SECONDS = 0.1"
        assert outcome(start(folder, FIRST=brief)) == (42, True)
    next(cache.glob("*.nbc")).write_bytes(b"damaged")
    assert outcome(start(folder)) == (42, False)


ANOTHER_NUMBA = """
import numba, types
numba.njit(lambda: 0)()  # Numba has now imported all that it needs
del numba._dispatcher.compute_fingerprint, numba.core.options.DefaultOptions
del numba.core.runtime.rtsys
numba.core.caching.config = types.SimpleNamespace(**vars(numba.config))  # ignores the locator
njit = numba.njit
numba.njit = lambda *types, error_model, cache=False: njit(*types, cache=cache)
"""


def test_without_numbas_private_names_results_are_still_current(folder):
    assert outcome(start(folder, FIRST=ANOTHER_NUMBA))[0] == 42
    write_files(folder, EDIT)
    assert outcome(start(folder, FIRST=ANOTHER_NUMBA))[0] == 210


def test_the_installed_numba_has_those_names():
    from recmem.kernels import compiled

    assert compiled._private("_dispatcher.compute_fingerprint")
    assert len(compiled._options(*compiled.WRAPPERS, "forceinline", "nogil", _nrt=False)) == 6
