include: "workflow/rules/common.smk"
include: "workflow/rules/scheduler.smk"
include: "workflow/rules/study_files.smk"
include: "workflow/rules/study_settings.smk"
include: "workflow/rules/study_needs.smk"
include: "workflow/rules/fits.smk"
include: "workflow/rules/simulations.smk"
include: "workflow/rules/rt.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/network.smk"


report: "workflow/report/workflow.rst"


onstart:
    prepare_folder()
    lift_default_rate_limit()


rule all:
    default_target: True
    input:
        expand("results/{study}/report.html", study=PLANS),
        network_targets(),
