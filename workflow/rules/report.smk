for figure_name, (figure_title, figure_tables) in FIGURES.items():

    rule:
        name:
            f"draw_{figure_name}"
        input:
            **table_paths(*figure_tables),
        output:
            figure=figure(f"results/{{study}}/figures/{figure_name}", "Figures", figure_title),
        log:
            f"logs/{{study}}/{figure_name}.log",
        resources:
            **study_needs(FIGURE_MB),
        params:
            **stage("study_figure", figure_settings(figure_name)),
        shell:
            RUN


rule paper_tables:
    input:
        **table_paths("mean_parameters", *TABLES["comparison"]),
    output:
        **paper_table_outputs(),
    log:
        "logs/{study}/paper_tables.log",
    resources:
        **study_needs(TABLE_MB),
    params:
        **stage("paper_tables", presentation_settings),
    shell:
        RUN


rule study_report:
    input:
        unpack(report_inputs),
    output:
        page=described("results/{study}/report.html", "study_report", "Report", "Report"),
    log:
        "logs/{study}/report.log",
    resources:
        **study_needs(FIGURE_MB),
    params:
        **stage("study_report", planned(report_settings)),
    shell:
        RUN
