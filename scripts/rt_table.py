from recmem.presentation.markup import write_markup
from recmem.rt.section import effects_table
from recmem.tidy import read_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    effects, summary = read_csv(job.input.effects), read_csv(job.input.summary)
    table = effects_table(effects, summary, job.settings["note"])
    write_markup(table, [job.output.markdown, job.output.latex])


run(main)
