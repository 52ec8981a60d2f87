from pathlib import Path

if Path("config/config.yaml").exists():

    configfile: "config/config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/study_files.smk"
include: "workflow/rules/fits.smk"
include: "workflow/rules/simulations.smk"
include: "workflow/rules/rt.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/network.smk"


report: "workflow/report/workflow.rst"


onstart:
    prepare_run()


rule all:
    default_target: True
    input:
        all_targets(),
