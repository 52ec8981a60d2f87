# Every key has a default; config/README.md lists them.
seed: 1
mimicry: {replicates: 1000, shard_size: 500}
population: {chains: 4, draws: 750}
rt: {bootstrap: 500}
network: {enabled: true}
