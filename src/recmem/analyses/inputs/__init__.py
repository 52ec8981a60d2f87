"""Writes down what went into the analyses: equations, counts and exclusions."""
