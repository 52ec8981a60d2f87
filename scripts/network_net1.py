from recmem.network.items import Items
from recmem.network.net1 import train_net1
from recmem.network.settings import NetworkSettings
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    network = NetworkSettings(**job.settings["network"])
    seed, target_list = job.settings["seed"], job.settings["target_list"]
    targets, _ = Items.load(job.input.lists).opposed(target_list)
    net1, epochs = train_net1(targets, network.learning, network.net1, seed, target_list)
    net1.save(job.output.net1, epochs)


run(main)
