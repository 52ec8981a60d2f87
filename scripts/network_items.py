from recmem.network.images import read_items
from recmem.network.settings import NetworkSettings
from recmem.network.walks import walk_items
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    network = NetworkSettings(**job.settings["network"])
    if network.images:
        items = read_items(network.images, job.settings["seed"])
    else:
        items = walk_items(network.walks, job.settings["seed"])
    items.save(job.output.lists)


run(main)
