from recmem.base.seeds import stream
from recmem.network.base import Base
from recmem.network.items import Items
from recmem.network.settings import NetworkSettings
from recmem.network.stimulus_images import write_images
from recmem.network.trial_list import plan_experiment
from recmem.tidy import write_csv
from recmem.workflow.job import Job, run


def main(job: Job) -> None:
    network, seed = NetworkSettings(**job.settings["network"]), job.settings["seed"]
    base, shape = Base.load(job.input.base), Items.load(job.input.lists).shape
    experiment = plan_experiment(base, network.selection.min_distance, network.stimuli, seed)
    random = stream(seed, "network", "crosses", base.target_list)
    trials = write_images(experiment, shape, network.stimuli.image_size, job.output.images, random)
    write_csv(trials, job.output.trials)


run(main)
