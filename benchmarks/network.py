"""Pseudo-patterns and NET2 training beside PyTorch, in CPU seconds on one core."""

from importlib.util import find_spec
from itertools import islice
from time import process_time

import numpy as np

from recmem.network.candidates import batch_blocks, fill_with_bits, pseudo_patterns
from recmem.network.lanes import LANES, aligned_zeros, to_rows
from recmem.network.material import pseudo_base
from recmem.network.net1 import train_net1
from recmem.network.net2 import learning_curve
from recmem.network.selection import R1Screen
from recmem.network.settings import NetworkSettings
from recmem.network.training import Trainer, pairs, untrained
from recmem.network.walks import walk_items

SETTINGS, SEED = NetworkSettings(), 1
PATTERNS, CHUNK_SIZES, PEER_EPOCHS = 1_000_000, (128, 256, 512, 1024, 4096, 16384), 3

if HAS_TORCH := bool(find_spec("torch")):
    import torch

    torch.set_num_threads(1)


def rows():
    items = walk_items(SETTINGS.walks, SEED)
    net1, _ = train_net1(items.opposed("A")[0], SETTINGS.learning, SETTINGS.net1, SEED, "A")
    base, _ = pseudo_base(net1, items, "A", SETTINGS, SEED)
    yield generation(net1, base)
    yield training(base)


def seconds(work, *arguments):
    start = process_time()
    work(*arguments)
    return process_time() - start


def generation(net1, base):
    screen, random = R1Screen(base.targets, base.controls), np.random.default_rng(SEED)
    batches = -(-PATTERNS // (batch_blocks(net1.pixels) * LANES))
    supply = islice(pseudo_patterns(net1, SETTINGS.reinjections, random), batches)
    row = {
        "work": "A million pseudo-patterns with R1",
        "peer": "PyTorch",
        "ours_s": seconds(list, map(screen.passes, supply)),
        "peer_s": None,
        "target": 2,
        "accuracy": "",
    }
    if not HAS_TORCH:
        return row
    model = torch_model(net1)
    items = torch.tensor(np.vstack([base.targets, base.controls]), dtype=torch.float32)
    lengths = items.square().sum(1)

    @torch.inference_mode()
    def meets_r1(patterns):
        for _ in range(1 + SETTINGS.reinjections):
            patterns = model(patterns)
        distances = torch.addmm(lengths, patterns, items.T, alpha=-2)
        to_targets, to_controls = distances.tensor_split([len(base.targets)], dim=1)
        return to_controls.amin(1) < to_targets.amin(1)

    def peer(count, chunk):
        for done in range(0, count, chunk):
            meets_r1(torch.randint(2, (min(chunk, count - done), net1.pixels), dtype=torch.float32))

    best = min(CHUNK_SIZES, key=lambda chunk: seconds(peer, PATTERNS // 10, chunk))
    fill_with_bits(blocks := aligned_zeros(100_000 // LANES, net1.pixels, LANES), random)
    theirs = meets_r1(torch.tensor(to_rows(blocks))).numpy()
    net1.reverberate(blocks, 1 + SETTINGS.reinjections)
    agreement = np.mean(screen.passes(blocks) == theirs)
    return row | {
        "peer": f"PyTorch, chunks of {best:,}",
        "peer_s": seconds(peer, PATTERNS, best),
        "accuracy": f"same verdict on {agreement:.3%} of {len(theirs):,} inputs",
    }


def training(base):
    learning, net2 = SETTINGS.learning, SETTINGS.net2
    learning_curve(base, learning, net2.model_copy(update={"epochs": 1}), SEED, 1)  # compiles
    runs = range(1, net2.replications + 1)  # together they take about as long as the peer's sample
    row = {
        "work": f"A NET2 run of {net2.epochs} epochs",
        "peer": f"PyTorch, extrapolated from {PEER_EPOCHS} epochs",
        "ours_s": np.mean([seconds(learning_curve, base, learning, net2, SEED, n) for n in runs]),
        "peer_s": None,
        "target": 200,
        "accuracy": "",
    }
    if not HAS_TORCH:
        return row
    start = untrained(base.patterns.shape[1], learning, np.random.default_rng(SEED))
    trainer = Trainer(start, learning, net2.loss, np.random.default_rng(SEED))
    trainer.learn(pairs(base.patterns), PEER_EPOCHS)
    model, patterns = torch_model(start), torch.tensor(base.patterns, dtype=torch.float32)
    # The loss below is twice ours, which has the customary factor of ½.
    optimiser = torch.optim.SGD(model.parameters(), learning.rate / 2, learning.momentum)

    def peer(random):
        for _ in range(PEER_EPOCHS):
            for pattern in patterns[random.permutation(len(patterns))]:
                optimiser.zero_grad()
                torch.nn.functional.mse_loss(model(pattern), pattern, reduction="sum").backward()
                optimiser.step()

    peer_s = seconds(peer, np.random.default_rng(SEED)) * net2.epochs / PEER_EPOCHS
    gap = abs(model(patterns).detach().numpy() - trainer.network.respond(base.patterns)).max()
    return row | {"peer_s": peer_s, "accuracy": f"outputs within {gap:.0e} after those epochs"}


def torch_model(network):
    layers = []
    for weights in (network.hidden, network.output):
        linear = torch.nn.Linear(weights.shape[1] - 1, len(weights))
        linear.load_state_dict(
            {"weight": torch.tensor(weights[:, :-1]), "bias": torch.tensor(weights[:, -1])}
        )
        layers += [linear, torch.nn.Sigmoid()]
    return torch.nn.Sequential(*layers)


if __name__ == "__main__":
    for result in rows():
        print(result)
