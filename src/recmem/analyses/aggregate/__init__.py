"""Fits every model to the summed counts."""
