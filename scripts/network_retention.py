import pandas as pd

from recmem.network.associator import Network
from recmem.network.items import Items
from recmem.network.refresh import ListSequence, retention
from recmem.network.settings import LISTS, NetworkSettings
from recmem.tidy import write_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    network, items = NetworkSettings(**job.settings["network"]), Items.load(job.input.lists)
    rows: list[dict[str, str | float]] = []
    for first_list, path in zip(LISTS, job.input.net1, strict=True):
        sequence = ListSequence(Network.load(path), *items.opposed(first_list), network)
        rows += retention(sequence, job.settings["seed"], first_list)
    write_csv(pd.DataFrame(rows), job.output.table)


run(main)
