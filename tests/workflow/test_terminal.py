"""What a run shows on a terminal."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from running import ENVIRONMENT, PROJECT, write_files

from workflow import small

pty = pytest.importorskip("pty")


def test_progress_stands_in_for_the_jobs_and_the_page_comes_last(tmp_path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "snakemake", "-s", PROJECT / "Snakefile", "-c2"]
    folder, shown = write_files(tmp_path, small.COINS), b""
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    text = shown.decode()
    assert re.search(r"100% .* (\d+) of \1 jobs, .* left", text)
    assert "localrule" not in text and "done in" not in text
    assert text.split("Open ")[1].strip() == str(folder / "results/coins/report.html")
    assert 'href="coins/report.html"' in (folder / "results/index.html").read_text(encoding="utf-8")
