from recmem.network.behaviour import count_long, long_response_tests
from recmem.network.judgments import read_judgments, skipped_rows
from recmem.network.settings import NetworkSettings
from recmem.tidy import write_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    behaviour = NetworkSettings(**job.settings["network"]).behaviour
    counts = count_long(read_judgments(behaviour), behaviour.deadline_ms)
    write_csv(counts, job.output.counts)
    write_csv(skipped_rows(behaviour), job.output.exclusions)
    write_csv(long_response_tests(counts), job.output.tests)


run(main)
