"""Measures how flexible each model is, by normalised maximum likelihood (NML)."""
