"""Simulates experiments, to find a design that is large enough."""
