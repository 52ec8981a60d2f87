import recmem.workflow.rules

RECMEM = recmem.workflow.rules.Rules(workflow, config)


report: "../report/workflow.rst"


# A rule for each step. The declaration.py in each analysis's folder lists its steps.
for recmem_rule in RECMEM.each:

    rule:
        name:
            recmem_rule.step.name
        input:
            recmem_rule.inputs,
        output:
            **recmem_rule.outputs(report),
        log:
            recmem_rule.log,
        wildcard_constraints:
            **recmem_rule.constraints,
        resources:
            mem_mb=recmem_rule.mem_mb,
            runtime=recmem_rule.runtime,
        params:
            command=recmem_rule.command,
            caption=recmem_rule.caption,
        shell:
            "{params.command:q}"


rule network_stimuli:
    """The images and trial lists of the human experiment. Not part of the default run."""
    input:
        RECMEM.folder.network.owner.stimuli,


rule recmem:
    """Every report."""
    input:
        RECMEM.targets,
