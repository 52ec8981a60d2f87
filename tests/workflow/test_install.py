"""recmem installed into a fresh environment, away from its sources."""

import shutil
import subprocess
import sys

import pytest
import yaml
from running import ENVIRONMENT, write_files

from workflow import small

pytestmark = pytest.mark.skipif(not shutil.which("uv"), reason="needs uv, to make environments")


def call(*command, folder):
    unaided = ENVIRONMENT | {"PYTHONPATH": ""}
    done = subprocess.run(command, cwd=folder, env=unaided, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def install(requirement, sources, root):
    """The folder of a new environment's programs. The sources are gone afterwards."""
    programs = root / "my environment/bin"
    call("uv", "venv", "--python", sys.executable, programs.parent, folder=root)
    call("uv", "pip", "install", "--python", programs / "python", requirement, folder=root)
    shutil.rmtree(sources)
    return programs


def test_from_a_wheel_the_main_job_runs(tmp_path):
    sources = small.copy_project(tmp_path / "sources")
    call("uv", "build", "--python", sys.executable, "--out-dir", tmp_path, folder=sources)
    programs = install(*tmp_path.glob("*.whl"), sources, tmp_path)
    call(programs / "recmem", "init", folder := tmp_path / "my study", folder=tmp_path)
    smaller = {
        small.CONFIG: yaml.safe_dump(small.config()),
        "config/studies/example.yaml": "example: {participants: 2}",
    }
    call(programs / "snakemake", "--cores", "2", folder=write_files(folder, smaller))
    assert {p.parent.name for p in folder.glob("results/*/report.html")} == {"example", "network"}
    assert (folder / "results/example/tables/mimicry.csv").exists()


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
