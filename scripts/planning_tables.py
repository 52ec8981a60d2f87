from recmem.analyses.planning.settings import PlanningSettings
from recmem.analyses.planning.tables import planning_tables
from recmem.workflow.job import Job, run
from recmem.workflow.store import handed_on
from recmem.workflow.tables import write_tables


def main(job: Job) -> None:
    settings = PlanningSettings(**job.settings["planning"])
    write_tables(
        job, planning_tables(handed_on(job.input.shards), settings, job.settings["models"])
    )


run(main)
