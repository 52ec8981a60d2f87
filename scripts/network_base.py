import json
from dataclasses import asdict

from recmem.network.associator import Network
from recmem.network.items import Items
from recmem.network.material import distorted_base, pseudo_base
from recmem.network.settings import NetworkSettings
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    network = NetworkSettings(**job.settings["network"])
    seed, target_list = job.settings["seed"], job.settings["target_list"]
    items = Items.load(job.input.lists)
    if job.settings["material"] == "pseudo":
        base, tallies = pseudo_base(Network.load(job.input.net1), items, target_list, network, seed)
    else:
        base, tallies = distorted_base(items, target_list, network, seed)
    base.save(job.output.base)
    names = {"material": base.material, "target_list": target_list}
    rows = [names | {"stage": stage} | asdict(tally) for stage, tally in tallies.items()]
    job.output.tallies.write_text(json.dumps(rows))


run(main)
