import numpy as np

from recmem.network.base import Base
from recmem.network.net2 import learning_curve
from recmem.network.settings import NetworkSettings
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    network, base = NetworkSettings(**job.settings["network"]), Base.load(job.input.base)
    replications = range(int(job.settings["first"]), int(job.settings["last"]) + 1)
    curves = [
        learning_curve(base, network.learning, network.net2, job.settings["seed"], replication)
        for replication in replications
    ]
    np.savez(
        job.output.curves,
        material=base.material,
        target_list=base.target_list,
        replications=replications,
        curves=curves,
    )


run(main)
