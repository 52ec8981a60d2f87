"""recmem installed into a fresh environment, away from its sources."""

import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from running import ENVIRONMENT, PROJECT

from recmem.base.fingerprints import ANY_IMPORT, PACKAGE
from workflow import small

CONSTRAINTS = PROJECT / "constraints.txt"
needs_uv = pytest.mark.skipif(not shutil.which("uv"), reason="needs uv, to make environments")


def call(*command, folder):
    unaided = ENVIRONMENT | {"PYTHONPATH": ""}
    done = subprocess.run(command, cwd=folder, env=unaided, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement, sources, root):
    """The folder of a new environment's programs. The sources are gone afterwards."""
    programs = root / "my environment/bin"
    call("uv", "venv", "--python", sys.executable, programs.parent, folder=root)
    options = ["--python", programs / "python", "--constraint", CONSTRAINTS.as_uri()]
    call("uv", "pip", "install", *options, requirement, folder=root)
    shutil.rmtree(sources)
    return programs


def test_every_library_is_declared_as_a_range_that_holds_the_version_in_ci():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    ranges = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    exact = dict(re.findall(r"^(\S+)==(\S+)$", CONSTRAINTS.read_text(), re.MULTILINE))
    for name, limits in ranges.items():
        assert exact[name] in limits
        assert {limit.operator for limit in limits} - {"<", "!="} == {">="}, name

    source = "\n".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    modules = set(map("".join, ANY_IMPORT.findall(source))) - sys.stdlib_module_names
    homes = packages_distributions()
    for module in modules - {"recmem", "pydantic_core"}:
        assert set(map(canonicalize_name, homes[module])) & set(ranges), module


@needs_uv
def test_from_a_wheel_a_new_folder_has_the_whole_workflow(tmp_path):
    """tests/workflow/test_windows.py runs a wheel to its report."""
    sources = small.copy_project(tmp_path / "sources")
    call("uv", "build", "--python", sys.executable, "--out-dir", tmp_path, folder=sources)
    programs = install(*tmp_path.glob("*.whl"), sources, tmp_path)
    call(programs / "recmem", "init", "my study", folder=tmp_path)
    planned = call(programs / "snakemake", "--dry-run", folder=tmp_path / "my study")
    assert "results/example/report.html" in planned
    assert "results/network/report.html" in planned


@needs_uv
def test_from_git_a_drafted_study_is_fitted(first_run, tmp_path):
    sources = small.copy_project(tmp_path / "sources")
    author = ["-c", "user.name=Test", "-c", "user.email=test@localhost"]
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "Sources"]):
        call("git", *command, folder=sources)
    programs = install(f"git+{sources.as_uri()}", sources, tmp_path)
    trials = first_run.folder / small.TRIALS
    call(programs / "recmem", "init", "my study", "--trials", trials, folder=tmp_path)
    fits = "results/my_trials/tables/fits.csv"
    call(programs / "snakemake", "--cores", "2", fits, folder=tmp_path / "my study")
    expected = first_run.tables["results/small/tables/fits.csv"]
    assert (tmp_path / "my study" / fits).read_bytes() == expected
