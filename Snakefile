include: "workflow/rules/recmem.smk"


rule all:
    default_target: True
    input:
        rules.recmem.input,
