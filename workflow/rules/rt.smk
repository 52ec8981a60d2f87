rule rt_trials:
    input:
        trials=planned(lambda plan, wildcards: plan.index.trials),
        fits=chunk_files("fits"),
    output:
        **table_paths("rt_trials"),
    log:
        "logs/{study}/rt_trials.log",
    resources:
        **study_needs(TABLE_MB),
    params:
        **stage("rt_trials", table_settings(state_settings)),
    shell:
        RUN


rule rt_means:
    input:
        trials=rules.rt_trials.output.rt_trials,
    output:
        means=described(
            "results/{study}/tables/rt_means.csv", "rt_means", "Response times", "Means"
        ),
        anova=described(
            "results/{study}/tables/rt_anova.csv", "rt_anova", "Response times", "ANOVA"
        ),
        states="results/{study}/tables/rt_states.csv",
        remarks="results/{study}/rt/remarks.json",
    log:
        "logs/{study}/rt_means.log",
    resources:
        **rt_needs(TABLE_MB, 150),
    params:
        **stage("rt_means", table_settings()),
    shell:
        RUN


rule rt_model:
    input:
        trials=rules.rt_trials.output.rt_trials,
    output:
        tests="results/{study}/rt/tests.csv",
        nulls="results/{study}/rt/nulls.npz",
        summary="results/{study}/tables/rt_model.csv",
        random="results/{study}/tables/rt_random.csv",
    log:
        "logs/{study}/rt_model.log",
    resources:
        **rt_needs(ENGINE_MB, 115),
    params:
        **stage("rt_model", table_settings(rt_model_settings)),
    shell:
        RUN


rule rt_bootstrap:
    input:
        nulls=rules.rt_model.output.nulls,
    output:
        samples="results/{study}/rt/bootstrap/{first}-{last}.json",
    log:
        "logs/{study}/rt_bootstrap/{first}-{last}.log",
    resources:
        **needs(ENGINE_MB, planned(rt_shard_minutes)),
    params:
        **stage("rt_bootstrap", replicate_settings),
    shell:
        RUN


rule rt_effects:
    input:
        tests=rules.rt_model.output.tests,
        shards=planned(rt_shards),
    output:
        effects=described(
            "results/{study}/tables/rt_effects.csv", "rt_effects", "Response times", "Mixed model"
        ),
        samples="results/{study}/tables/rt_bootstrap.csv",
    log:
        "logs/{study}/rt_effects.log",
    resources:
        **needs(TABLE_MB),
    params:
        **stage("rt_effects", table_settings()),
    shell:
        RUN


rule rt_table:
    input:
        effects=rules.rt_effects.output.effects,
        summary=rules.rt_model.output.summary,
    output:
        markdown=described(
            "results/{study}/tables/table2.md", "table2", "Response times", "Table 2"
        ),
        latex="results/{study}/tables/table2.tex",
    log:
        "logs/{study}/rt_table.log",
    resources:
        **needs(TABLE_MB),
    params:
        **stage("rt_table", note_settings),
    shell:
        RUN


rule rt_figure:
    input:
        states=rules.rt_means.output.states,
    output:
        figure=figure("results/{study}/figures/figure7_rt", "Response times", "Figure 7"),
    log:
        "logs/{study}/rt_figure.log",
    resources:
        **needs(FIGURE_MB),
    params:
        **stage("rt_figure", note_settings),
    shell:
        RUN
