"""A change reruns the jobs that it concerns, no others, and gives the tables of a clean run."""

import os
import re
import shutil
from collections import Counter

from running import write_files

from workflow import small

FIGURES = {
    *("draw_figure3_models", "draw_figure4_ratings", "draw_figure5_rocs"),
    *("draw_figure6_mimicry", "rt_figure", "study_report"),
}
NETWORK_FIGURES = {
    *("network_examples", "network_draw_figure2_errors", "network_draw_matching"),
    *("network_draw_retention", "network_report"),
}
POOLED = {
    *("rt_trials", "rt_means", "rt_model", "rt_bootstrap", "rt_effects", "rt_table"),
    *("aggregate", "fit_tables", "parameter_tables", "compare", "mimicry_tables", "paper_tables"),
}
MIMICRY_SUMMARIES = {"mimicry_tables", "draw_figure6_mimicry", "study_report"}


def edited_project(project, tmp_path, module):
    copy = shutil.copytree(project, tmp_path / "edited project")
    with (copy / "src/recmem" / module).open("a") as source:
        source.write("EDITED = True\n")
    return copy


def study_tables(folder):
    return small.tables(folder, "small/tables/*")


def participants_jobs(run):
    """The fit jobs and shards that ran, as in fit/0 and mimicry/007/1-4."""
    found = (re.fullmatch(r"logs/small/((?:fit|mimicry)/.*)\.log", log) for log in run.logs)
    return {re.sub(r"_[0-9a-f]{10}/", "/", match[1]) for match in found if match}


def test_a_second_run_does_nothing(first_run, snakemake):
    assert "Nothing to be done" in snakemake(first_run.folder).output


def test_moving_and_touching_everything_reruns_nothing(folder, project, snakemake, tmp_path):
    moved = shutil.copytree(project, tmp_path / "moved project")
    inputs = [folder / small.TRIALS, *folder.glob("config/**/*.yaml")]
    for path in [*inputs, *folder.glob("results/small/tables/*"), *moved.rglob("*")]:
        os.utime(path)
    assert "Nothing to be done" in snakemake(folder, project=moved).output


def test_plot_code_reruns_figures_and_reports(first_run, folder, project, snakemake, tmp_path):
    run = snakemake(folder, project=edited_project(project, tmp_path, "presentation/style.py"))
    assert run.rules == Counter(FIGURES | NETWORK_FIGURES)
    assert small.tables(folder) == first_run.tables


def test_fitting_code_reruns_fits_and_what_follows(first_run, folder, project, snakemake, tmp_path):
    run = snakemake(folder, project=edited_project(project, tmp_path, "fitting/search.py"))
    assert run.rules == Counter(POOLED | FIGURES) + Counter(fit=2, intervals=2, mimicry=4)
    assert small.tables(folder) == first_run.tables


def test_editing_one_participant_reruns_their_jobs(first_run, folder, project, snakemake):
    trials, before = small.trials(), (folder / small.TRIALS).stat()
    trials.loc[trials.index[trials.participant == "a/b"][:20], "rating"] = 3
    trials.to_csv(folder / small.TRIALS, index=False)
    # Neither the size nor the time stamp gives the edit away.
    os.utime(folder / small.TRIALS, ns=(before.st_atime_ns, before.st_mtime_ns))
    run = snakemake(folder)
    assert participants_jobs(run) == {"fit/1", "mimicry/a_b/1-4"}
    assert run.rules == Counter({"fit", "intervals", "mimicry", "describe_data"} | POOLED | FIGURES)
    assert small.tables(folder) != first_run.tables
    assert study_tables(folder) == small.clean_tables(folder, project)


def test_a_participant_comes_and_goes_without_affecting_others(
    first_run, folder, project, snakemake
):
    small.trials(people=5).to_csv(folder / small.TRIALS, index=False)
    run = snakemake(folder, *study_tables(folder))
    assert participants_jobs(run) == {"fit/2", "mimicry/7/1-4"}
    assert run.rules == Counter({"fit", "intervals", "mimicry", "describe_data"} | POOLED)
    assert (appended := study_tables(folder)) == small.clean_tables(folder, project)
    for path in (f"results/small/tables/{name}.csv" for name in ("fits", "parameters", "mimicry")):
        assert set(first_run.tables[path].splitlines()) < set(appended[path].splitlines())

    small.trials().to_csv(folder / small.TRIALS, index=False)
    assert participants_jobs(snakemake(folder, *appended)) == set()
    assert small.tables(folder) == first_run.tables


def test_more_replicates_add_shards(first_run, folder, project, snakemake):
    small.configure(folder, mimicry__replicates=8)
    run = snakemake(folder)
    assert {job.rpartition("/")[2] for job in participants_jobs(run)} == {"5-8"}
    assert run.rules == Counter(MIMICRY_SUMMARIES) + Counter(mimicry=4)
    renewed = small.clean_tables(folder, project, "small/tables/mimicry*")
    assert small.tables(folder) == first_run.tables | renewed != first_run.tables


def test_net2_settings_leave_the_patterns_alone(first_run, folder, project, snakemake):
    small.configure(folder, network__net2__epochs=10)
    summaries = {"network_errors", "network_draw_figure2_errors", "network_report"}
    assert snakemake(folder).rules == Counter(summaries) + Counter(network_net2=4)
    renewed = small.clean_tables(folder, project, "network/tables/[el]*")
    assert small.tables(folder) == first_run.tables | renewed != first_run.tables


def test_an_analysis_switched_off_leaves_nothing_behind(first_run, folder, snakemake):
    small.configure(folder, mimicry__replicates=0)
    assert snakemake(folder).rules == Counter(study_report=1)
    assert not list(folder.glob("results/small/[tf]*/*mimicry*"))
    others = {path: table for path, table in first_run.tables.items() if "mimicry" not in path}
    assert small.tables(folder) == others


def test_an_edited_model_file_is_fitted_anew(project, snakemake, tmp_path):
    model = (project / "resources/models/two_biases_2htm.model").read_text()
    inputs = {
        "counts.csv": "participant,a,b,c,d,e,f,g,h\n1,30,20,5,45,44,6,28,22\n",
        "config/studies/own.yaml": "counts: counts.csv\nmodels: [{name: mine, file: my.model}]",
    }

    def fits(name, equations):
        folder = write_files(tmp_path / name, inputs | {"my.model": equations})
        run = snakemake(folder, "results/own/tables/fits.csv")
        assert run.rules == Counter(fit=1, fit_tables=1)
        return small.tables(folder)

    edited = model.replace("Dn", "Do")
    assert fits("own", model) != fits("own", edited) == fits("clean", edited)


def test_results_that_snakemake_has_no_record_of_are_made_again(first_run, folder, snakemake):
    shutil.rmtree(folder / ".snakemake")
    assert snakemake(folder, "--dry-run").logs == first_run.run.logs
    small.configure(folder, seed=2)
    sums = "results/small/tables/mimicry_sums.csv"
    assert snakemake(folder, sums).rules["mimicry"] == 4
    renewed = small.tables(folder, "small/tables/mimicry_sums.csv")
    assert renewed == small.clean_tables(folder, first_run.project, "small/tables/mimicry_sums.csv")
    assert renewed[sums] != first_run.tables[sums]


def test_results_renamed_with_their_study_are_not_trusted(folder, snakemake):
    (folder / small.STUDY).rename(folder / "config/studies/renamed.yaml")
    (folder / "results/small").rename(folder / "results/renamed")
    small.trials(people=3).to_csv(folder / small.TRIALS, index=False)
    run = snakemake(folder, fits := "results/renamed/tables/fits.csv")
    assert run.rules == Counter(fit=2, fit_tables=1)
    assert b"=1+1" not in (folder / fits).read_bytes()
