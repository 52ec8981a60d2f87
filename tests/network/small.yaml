net1: {tolerance: 0.2}
selection: {size: 60, min_distance: 0.05, checkpoint: 100, max_candidates: 500000}
net2: {epochs: 20, replications: 3, shard_size: 2}
matching: {gammas: [1, 10, 1000]}
refresh: {epochs: 50, stored: 200, transferred: 5000}
stimuli: {exposure_warm_up: 10, examples: 2, with_feedback: 4, without_feedback: 2}
