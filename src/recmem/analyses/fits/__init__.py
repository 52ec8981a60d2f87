"""Fits every model to every participant."""
