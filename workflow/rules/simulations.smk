rule mimicry:
    input:
        records=records,
        counts=participant_counts,
        models=models_of("mimicry"),
    output:
        samples="results/{study}/work/mimicry/{participant}/{first}-{last}.pickle",
    log:
        "logs/{study}/mimicry/{participant}/{first}-{last}.log",
    resources:
        **shard_needs("mimicry"),
    params:
        **stage("cross_fit", replicate_settings),
    shell:
        RUN


rule recovery:
    input:
        records=records,
        counts=participant_counts,
        models=models_of("recovery"),
    output:
        samples="results/{study}/work/recovery/{participant}/{first}-{last}.pickle",
    log:
        "logs/{study}/recovery/{participant}/{first}-{last}.log",
    resources:
        **shard_needs("recovery"),
    params:
        **stage("cross_fit", replicate_settings),
    shell:
        RUN


rule bootstrap:
    input:
        records=records,
        counts=participant_counts,
        models=models_of("bootstrap"),
    output:
        samples="results/{study}/work/bootstrap/{participant}/{first}-{last}.pickle",
    log:
        "logs/{study}/bootstrap/{participant}/{first}-{last}.log",
    resources:
        **shard_needs("bootstrap"),
    params:
        **stage("bootstrap", replicate_settings),
    shell:
        RUN


rule mimicry_tables:
    input:
        **table_paths("fits"),
        shards=shards_of("mimicry"),
    output:
        **table_outputs("mimicry", "Mimicry"),
    log:
        "logs/{study}/mimicry_tables.log",
    resources:
        **merging_needs("mimicry"),
    params:
        **stage("mimicry_tables", named_models("mimicry")),
    shell:
        RUN


rule recovery_tables:
    input:
        **table_paths("fits"),
        shards=shards_of("recovery"),
    output:
        **table_outputs("recovery", "Model recovery"),
    log:
        "logs/{study}/recovery_tables.log",
    resources:
        **merging_needs("recovery"),
    params:
        **stage("recovery_tables", named_models("recovery")),
    shell:
        RUN


rule bootstrap_tables:
    input:
        **table_paths("fits", "nested_tests", "parameters"),
        shards=shards_of("bootstrap"),
    output:
        **table_outputs("bootstrap", "Bootstrap"),
    log:
        "logs/{study}/bootstrap_tables.log",
    resources:
        **merging_needs("bootstrap"),
    params:
        **stage("bootstrap_tables", table_settings()),
    shell:
        RUN


rule experiments:
    input:
        records=records,
        pilot=planned(lambda plan, wildcards: plan.index.pilot),
        models=models_of("planning"),
    output:
        samples="results/{study}/work/planning/{cell}/{first}-{last}.pickle",
    log:
        "logs/{study}/planning/{cell}/{first}-{last}.log",
    resources:
        **shard_needs("planning"),
    params:
        **stage("experiments", planned(experiment_settings)),
    shell:
        RUN


rule planning_tables:
    input:
        shards=shards_of("planning"),
    output:
        **table_outputs("planning", "Planning"),
    log:
        "logs/{study}/planning_tables.log",
    resources:
        **merging_needs("planning"),
    params:
        **stage("planning_tables", table_settings(planning_settings)),
    shell:
        RUN
