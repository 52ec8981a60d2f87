include: "network_files.smk"


wildcard_constraints:
    material="|".join(MATERIALS),
    target_list="|".join(LISTS),


rule network_items:
    input:
        records=records,
    output:
        lists="results/network/items.npz",
    log:
        "logs/network/items.log",
    resources:
        **network_needs(200, 2),
    params:
        **stage("network_items", item_settings),
    shell:
        RUN


rule network_net1:
    input:
        lists=rules.network_items.output.lists,
    output:
        net1="results/network/net1/{target_list}.npz",
    log:
        "logs/network/net1_{target_list}.log",
    resources:
        **network_needs(400, 1, net1_work),
    params:
        **stage("network_net1", network_settings("learning", "net1")),
    shell:
        RUN


rule network_base:
    input:
        lists=rules.network_items.output.lists,
        net1=base_source,
    output:
        base="results/network/bases/{material}_{target_list}.npz",
        tallies="results/network/bases/{material}_{target_list}.json",
    log:
        "logs/network/base_{material}_{target_list}.log",
    resources:
        **network_needs(400, 6, base_work),
    params:
        **stage("network_base", base_settings),
    shell:
        RUN


rule network_selection:
    input:
        lists=rules.network_items.output.lists,
        tallies=expand(rules.network_base.output.tallies, material=MATERIALS, target_list=LISTS),
        net1=expand(rules.network_net1.output.net1, target_list=LISTS),
    output:
        selection=network_table("selection", "Selection"),
        net1="results/network/tables/net1.csv",
        sources="results/network/tables/items.csv",
    log:
        "logs/network/selection.log",
    resources:
        **network_needs(200),
    params:
        **stage("network_selection"),
    shell:
        RUN


rule network_net2:
    input:
        base=rules.network_base.output.base,
    output:
        curves="results/network/net2/{material}_{target_list}_{first}-{last}.npz",
    log:
        "logs/network/net2_{material}_{target_list}_{first}-{last}.log",
    resources:
        **network_needs(400, 4, net2_work),
    params:
        **stage("network_net2", network_settings("learning", "net2.loss", "net2.epochs")),
    shell:
        RUN


rule network_errors:
    input:
        shards=net2_shards,
    output:
        errors=network_table("errors", "NET2 errors"),
        tests=network_table("error_tests", "NET2 F tests"),
        curves="results/network/tables/learning_curves.csv",
    log:
        "logs/network/errors.log",
    resources:
        **network_needs(300),
    params:
        **stage("network_errors"),
    shell:
        RUN


rule network_matching:
    input:
        bases=expand(rules.network_base.output.base, material="pseudo", target_list=LISTS),
    output:
        table=network_table("matching", "Matching models"),
    log:
        "logs/network/matching.log",
    resources:
        **network_needs(300, 5),
    params:
        **stage("network_matching", network_settings("matching", seeded=False)),
    shell:
        RUN


rule network_retention:
    input:
        lists=rules.network_items.output.lists,
        net1=expand(rules.network_net1.output.net1, target_list=LISTS),
    output:
        table=network_table("retention", "Self-refreshing"),
    log:
        "logs/network/retention.log",
    resources:
        **network_needs(500, 5, retention_work),
    params:
        **stage(
            "network_retention",
            network_settings("learning", "net1.loss", "reinjections", "refresh"),
        ),
    shell:
        RUN


rule network_behaviour:
    input:
        records=records,
    output:
        counts=network_table("long_responses", "Long responses"),
        tests=network_table("behaviour_tests", "Judgment ANOVA"),
        exclusions=network_tables(["exclusions"])[0],
    log:
        "logs/network/behaviour.log",
    resources:
        **network_needs(600),
    params:
        **stage("network_behaviour", behaviour_settings),
    shell:
        RUN


rule network_examples:
    input:
        lists=rules.network_items.output.lists,
        bases=expand(rules.network_base.output.base, material="pseudo", target_list=LISTS),
    output:
        figure=figure("results/network/figures/figure1_items", "Figures", "Figure 1"),
    log:
        "logs/network/figure1_items.log",
    resources:
        **network_needs(300, 4),
    params:
        **stage("network_examples"),
    shell:
        RUN


for name, (title, draw, tables) in NETWORK_FIGURES.items():

    rule:
        name:
            f"network_draw_{name}"
        input:
            tables=network_tables(tables),
        output:
            figure=figure(f"results/network/figures/{name}", "Figures", title),
        log:
            f"logs/network/draw_{name}.log",
        resources:
            **network_needs(400),
        params:
            **stage("network_figure", {"draw": draw}),
        shell:
            RUN


rule network_report:
    input:
        tables=still_wanted(network_tables(NETWORK_TABLES + BEHAVIOUR_TABLES)),
        figures=still_wanted(network_figures(["figure1_items", *NETWORK_FIGURES])),
    output:
        page="results/network/report.html",
    log:
        "logs/network/report.log",
    resources:
        **network_needs(300),
    params:
        **stage("network_report", network_report_settings),
    shell:
        RUN


rule network_group_stimuli:
    input:
        lists=rules.network_items.output.lists,
        base="results/network/bases/pseudo_{target_list}.npz",
    output:
        trials="results/network/stimuli/group_{target_list}/trials.csv",
        images=directory("results/network/stimuli/group_{target_list}/images"),
    log:
        "logs/network/stimuli_{target_list}.log",
    resources:
        **network_needs(500, 12),
    params:
        **stage("network_stimuli", network_settings("stimuli", "selection.min_distance")),
    shell:
        RUN


rule network_stimuli:
    """The images and trial lists of the human experiment. Not part of the default run."""
    input:
        expand(rules.network_group_stimuli.output.trials, target_list=LISTS),
