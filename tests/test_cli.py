from pathlib import Path

import pytest

import recmem
from recmem.cli import main
from recmem.simulation.example import example_trials
from recmem.study.settings import read_study
from recmem.workflow.configuration import read_config


@pytest.fixture(autouse=True)
def trials(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example_trials(1, 2).to_csv(path := Path("Müller's trials [2].csv"), index=False)
    return path


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_init_writes_the_example_and_both_profiles(capsys):
    main(["init", "my study"])
    written = {path.relative_to("my study").as_posix() for path in contents("my study")}
    profiles = {"profiles/default/config.yaml", "profiles/slurm/config.yaml"}
    assert written >= {"Snakefile", "config/config.yaml", "config/studies/example.yaml", *profiles}
    assert "cd 'my study'\n    snakemake" in capsys.readouterr().out


@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_a_drafted_study_finds_its_trials_and_stands_alone(trials, folder, monkeypatch):
    main(["init", folder, "--trials", str(trials)])
    monkeypatch.chdir(folder)
    [path] = Path("config/studies").iterdir()
    study = read_study(path)
    assert path.name == "Müller_s_trials_2.yaml"
    assert Path(study.trials).is_absolute() == (folder == "elsewhere")
    assert len(recmem.load_study(path).fits.query("model == 'uvsd'")) == 4
    assert not read_config({}).network.enabled


def test_init_ends_with_the_design_that_it_understood(capsys):
    rows = [
        f"{group}{n},{group},{item},{r}"
        for group in "ab"
        for n in "12"
        for item, r in [("old", 4), ("old", 3), ("old", 2), ("new", 1)]
    ]
    Path("t.csv").write_text("\n".join(["id,group,stimulus,rating", *rows]))
    main(["init", "study", "--trials", "t.csv"])
    assert [line.strip() for line in capsys.readouterr().out.splitlines()[-7:]] == [
        "Columns: participant = id; group = group; stimulus = stimulus; rating = rating",
        "People: 4",
        "Groups: a (2), b (2)",
        "Ratings used: 1: 25.0%, 2: 25.0%, 3: 25.0%, 4: 25.0%",
        "Trials a person in each tree:",
        "old  3",
        "new  1",
    ]


def test_init_drafts_counts_for_a_model_file():
    Path("c.csv").write_text("subject,group,age,a,b\n1,x,20,3,1\n1,y,70,1,3\n2,y,65,1,4\n")
    Path("coin.model").write_text("p\n1 - p\n")
    main(["init", ".", "--counts", "c.csv", "--model", "coin.model"])
    study = recmem.load_study("config/studies/c.yaml")
    assert study.people.to_numpy().tolist() == [["x", "1", 20], ["y", "1", 70], ["y", "2", 65]]
    assert study.parameters.estimate.tolist() == pytest.approx([0.75, 0.25, 0.2])


def test_init_overwrites_nothing(trials):
    main(arguments := ["init", "study", "--trials", str(trials)])
    for path in contents("study"):
        path.write_text("mine")
    before = contents("study")
    main(["init", "study"])
    with pytest.raises(SystemExit, match="exists, and is left as it is"):
        main(arguments)
    assert contents("study") == before


def test_unreadable_trials_leave_no_folder():
    with pytest.raises(SystemExit, match=r"Error: .*gone\.csv"):
        main(["init", "study", "--trials", "gone.csv"])
    assert not Path("study").exists()


def test_a_file_in_place_of_the_folder_is_a_plain_error(trials):
    before = trials.read_bytes()
    with pytest.raises(SystemExit, match=r"Error: .*trials"):
        main(["init", str(trials)])
    assert trials.read_bytes() == before


def test_the_command_line_overrides_the_config_key_by_key():
    main(["init", "."])
    Path("config/config.yaml").write_text("seed: 5\nmimicry: {replicates: 7, shard_size: 3}")
    config = read_config({"mimicry": {"replicates": "9"}})
    assert (config.seed, config.mimicry.replicates, config.mimicry.shard_size) == (5, 9, 3)
