"""Gives tests and estimates a parametric bootstrap."""
