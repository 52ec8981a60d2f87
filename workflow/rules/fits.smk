rule example_trials:
    input:
        records=records,
    output:
        **table_outputs("example", "Data"),
    log:
        "logs/{study}/example_trials.log",
    resources:
        **study_needs(TABLE_MB),
    params:
        **stage("example_trials", table_settings(example_settings)),
    shell:
        RUN


rule describe_data:
    input:
        records=records,
        counts=every_participant,
        models=models_of("fits"),
        exclusions=planned(lambda plan, wildcards: plan.index.exclusions),
    output:
        **table_outputs("data", "Data"),
        equations=directory("results/{study}/equations"),
    log:
        "logs/{study}/describe_data.log",
    resources:
        **study_needs(TABLE_MB),
    params:
        **stage("describe_data", table_settings()),
    shell:
        RUN


rule fit:
    input:
        records=records,
        counts=planned(lambda plan, wildcards: plan.chunks[int(wildcards.chunk)]),
        models=models_of("fits"),
    output:
        fits="results/{study}/work/fits/{chunk}.pickle",
    log:
        "logs/{study}/fit/{chunk}.log",
    resources:
        **chunk_needs(),
    params:
        **stage("fit"),
    shell:
        RUN


rule intervals:
    input:
        fits=rules.fit.output.fits,
        models=models_of("fits"),
    output:
        fits="results/{study}/work/intervals/{chunk}.pickle",
    log:
        "logs/{study}/intervals/{chunk}.log",
    resources:
        **chunk_needs(),
    params:
        **stage("intervals"),
    shell:
        RUN


rule fit_tables:
    input:
        fits=chunk_files("fits"),
    output:
        **table_outputs("fits", "Fits"),
    log:
        "logs/{study}/fit_tables.log",
    resources:
        **study_needs(TABLE_MB),
    params:
        **stage("fit_tables", named_models("fits")),
    shell:
        RUN


rule parameter_tables:
    input:
        fits=chunk_files("intervals"),
    output:
        **table_outputs("parameters", "Fits"),
    log:
        "logs/{study}/parameter_tables.log",
    resources:
        **study_needs(TABLE_MB),
    params:
        **stage("parameter_tables", table_settings()),
    shell:
        RUN


rule aggregate:
    input:
        records=records,
        counts=every_participant,
        models=models_of("fits"),
    output:
        **table_outputs("aggregate", "Fits"),
    log:
        "logs/{study}/aggregate.log",
    resources:
        **study_needs(ENGINE_MB),
    params:
        **stage("aggregate", table_settings()),
    shell:
        RUN


rule fia:
    input:
        counts=every_participant,
        models=models_of("fits"),
        fits=rules.fit_tables.output.fits,
    output:
        **table_outputs("fia", "Comparison"),
    log:
        "logs/{study}/fia.log",
    resources:
        **study_needs(FIA_MB, FIA_MINUTES),
    params:
        **stage("fia", table_settings()),
    shell:
        RUN


rule compare:
    input:
        unpack(comparison_inputs),
        models=models_of("fits"),
    output:
        **table_outputs("comparison", "Comparison"),
    log:
        "logs/{study}/compare.log",
    resources:
        **study_needs(TABLE_MB),
    params:
        **stage("compare", table_settings()),
    shell:
        RUN
