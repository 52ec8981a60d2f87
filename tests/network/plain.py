"""The network and the three rules in plain float64, straight from their definitions."""

import numpy as np
from scipy.spatial.distance import cdist, pdist
from scipy.special import expit


def layer(weights, below):
    return expit(below @ weights[:, :-1].T.astype(float) + weights[:, -1])


def backpropagate(network, inputs, desired, order, learning, loss):
    weights = [network.hidden.astype(float), network.output.astype(float)]
    steps = [0, 0]
    for index in order:
        hidden = layer(weights[0], inputs[index])
        output = layer(weights[1], hidden)
        above = desired[index] - output
        if loss == "squared":
            above *= output * (1 - output)
        if learning.over_outputs == "mean":
            above /= len(output)
        below = above @ weights[1][:, :-1] * hidden * (1 - hidden)
        for at, (delta, source) in enumerate([(below, inputs[index]), (above, hidden)]):
            gradient = np.outer(delta, [*source, learning.biases])
            steps[at] = learning.momentum * steps[at] + learning.rate * gradient
            weights[at] += steps[at]
    return weights


def margin(patterns, targets, controls):
    centroid = np.mean(patterns, axis=0, keepdims=True)
    return cdist(targets, centroid).mean() - cdist(controls, centroid).mean()


def rules_met(patterns, targets, controls, min_distance):
    return {
        "R1": all(cdist(patterns, controls).min(axis=1) < cdist(patterns, targets).min(axis=1)),
        "R2": all(pdist(patterns) / np.sqrt(patterns.shape[1]) > min_distance),
        "R3": margin(patterns, targets, controls) > 0,
    }


def obeys_rules(patterns, targets, controls, min_distance=0.15):
    return all(rules_met(patterns, targets, controls, min_distance).values())
