"""Finds the power of a nested test, and the trials that a given power needs."""
