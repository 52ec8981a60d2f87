import json

import numpy as np
import pandas as pd

from recmem.network.items import Items
from recmem.network.settings import LISTS
from recmem.tidy import write_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    rows = [row for path in job.input.tallies for row in json.loads(path.read_text())]
    write_csv(pd.DataFrame(rows), job.output.selection)
    epochs = [int(np.load(path)["epochs"]) for path in job.input.net1]
    write_csv(pd.DataFrame({"target_list": LISTS, "epochs": epochs}), job.output.net1)
    items = Items.load(job.input.lists)
    places = [(name, at + 1) for name in LISTS for at in range(len(items.opposed(name)[0]))]
    sources = pd.DataFrame(places, columns=["list", "item"]).assign(source=items.sources)
    write_csv(sources, job.output.sources)


run(main)
