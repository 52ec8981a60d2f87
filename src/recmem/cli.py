"""The `recmem` command, which sets up a folder for Snakemake to run in."""

import argparse
import shlex
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from recmem.base.errors import reported_errors
from recmem.workflow.new_folder import starting_files, study_file, write_new


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="recmem", description="Model recognition memory.")
    parser.add_argument("--version", action="version", version=f"recmem {version('recmem')}")
    purpose = "Write a Snakefile, settings and profiles to a folder. Nothing is overwritten."
    command = parser.add_subparsers(dest="command", required=True).add_parser(
        "init", help=purpose, description=purpose
    )
    command.add_argument("folder", type=Path, help="the working folder, new or not")
    command.add_argument(
        "--trials",
        type=Path,
        metavar="FILE",
        help="draft a study from this table of trials, or from a quoted pattern such as '*.csv'",
    )
    options = parser.parse_args(arguments)
    with reported_errors():
        init(options.folder, options.trials)


def init(folder: Path, trials: Path | None) -> None:
    for name, text in starting_files(folder, trials).items():
        print("Wrote" if write_new(folder / name, text) else "Kept the existing", folder / name)
    if trials:
        print(f"\nEvery line of {folder / study_file(trials)} is a guess: confirm it first.")
    print(f"\nTo run the analyses:\n    cd {shlex.quote(str(folder))} && snakemake --cores all")
