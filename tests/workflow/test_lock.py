"""The folder's lock on a file system without flock, as seen from two login nodes."""

import subprocess
import sys

import pytest
from running import WITHOUT_FLOCK

CLAIM = """
import os, socket, sys
socket.gethostname = lambda: sys.argv[1]
from recmem.base.errors import reported_errors
from recmem.workflow.lock import lock_folder
with reported_errors():
    lock_folder()
print("claimed", flush=True)
sys.stdin.read()
"""


@pytest.mark.parametrize("error", ["ENOSYS", "ENOLCK"])
def test_a_refused_run_gets_a_remedy_that_works(error, tmp_path):
    command = [sys.executable, "-c", WITHOUT_FLOCK.replace("ENOSYS", error) + CLAIM]
    pipes = {"cwd": tmp_path, "text": True, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}

    def claim(node):
        return subprocess.run([*command, node], input="", **pipes).stdout

    def killed_on(node):
        with subprocess.Popen([*command, node], stdin=subprocess.PIPE, **pipes) as run:
            assert run.stdout.readline() == "claimed\n"
            assert "Another Snakemake is running" in claim(node)
            run.kill()

    killed_on("login1")
    assert claim("login1") == "claimed\n"
    killed_on("login2")
    marker = tmp_path.resolve() / ".snakemake/recmem/running"
    assert f"{marker} names its process and machine" in claim("login1")
    assert "login2" in marker.read_text()
    marker.unlink()
    assert claim("login1") == "claimed\n"
