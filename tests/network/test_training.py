import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from network.plain import backpropagate, layer

from recmem.base.errors import InputError
from recmem.network.associator import Network
from recmem.network.lanes import to_blocks, to_rows
from recmem.network.net1 import train_net1
from recmem.network.settings import Learning, Net1
from recmem.network.training import Trainer, pairs, untrained

LOSSES = ["cross-entropy", "squared"]


def assert_trains_like_float64(inputs, desired, learning, loss, epochs):
    start = untrained(inputs.shape[1], learning, np.random.default_rng(1))
    trainer = Trainer(start, learning, loss, np.random.default_rng(2))
    for count in (1, epochs - 1):
        trainer.learn(pairs(inputs, desired), count)
    shuffle = np.random.default_rng(2).permutation if learning.shuffle else np.arange
    order = np.concatenate([shuffle(len(inputs)) for _ in range(epochs)])
    hidden, output = backpropagate(start, inputs, desired, order, learning, loss)
    assert not np.array_equal(trainer.network.output, start.output)
    np.testing.assert_allclose(trainer.network.hidden, hidden, atol=2e-5, rtol=0)
    np.testing.assert_allclose(trainer.network.output, output, atol=2e-5, rtol=0)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_papers_network_trains_like_float64_backpropagation(paper_items, loss):
    items, _ = paper_items.opposed("A")
    assert_trains_like_float64(items, items, Learning(), loss, epochs=20)


@given(
    pixels=st.integers(1, 50),
    loss=st.sampled_from(LOSSES),
    learning=st.builds(
        Learning,
        hidden_units=st.integers(1, 35),
        rate=st.floats(0.01, 0.1),
        momentum=st.floats(0, 0.9),
        biases=st.booleans(),
        shuffle=st.booleans(),
        over_outputs=st.sampled_from(["sum", "mean"]),
    ),
)
def test_any_network_trains_like_float64_backpropagation(pixels, loss, learning):
    inputs, desired = np.random.default_rng(pixels).random((2, 5, pixels))
    assert_trains_like_float64(inputs, desired, learning, loss, epochs=3)


@given(st.integers(1, 50), st.integers(1, 20), st.integers(1, 40), st.integers(0, 6))
def test_reverberation_feeds_each_output_back_in(pixels, hidden_units, count, passes):
    random = np.random.default_rng(count)
    network = untrained(pixels, Learning(hidden_units=hidden_units, initial_range=1), random)
    expected = random.random((count, pixels))
    network.reverberate(blocks := to_blocks(expected), passes)
    for _ in range(passes):
        expected = layer(network.output, layer(network.hidden, expected))
    np.testing.assert_allclose(to_rows(blocks)[:count], expected, atol=1e-5)


def test_units_are_logistic_over_the_whole_range():
    biases = np.concatenate([np.linspace(-30, 30, 5001), [-1e30, 1e30]]).astype(np.float32)
    network = Network(np.zeros((1, len(biases) + 1)), np.column_stack([0 * biases, biases]))
    outputs = network.respond(np.zeros((1, len(biases))))[0]
    np.testing.assert_allclose(outputs, layer(network.output, np.ones(1)), rtol=1e-6, atol=3e-9)


def test_net1_stops_at_the_first_epoch_with_every_output_within_tolerance(paper_items):
    items = paper_items.opposed("A")[0][:10]
    net1, epochs = train_net1(items, Learning(), Net1(tolerance=0.05), 1, "A")
    assert abs(layer(net1.output, layer(net1.hidden, items)) - items).max() < 0.05
    with pytest.raises(InputError, match=r"off by 0\.05.*network\.net1\.max_epochs"):
        train_net1(items, Learning(), Net1(tolerance=0.05, max_epochs=epochs - 1), 1, "A")
