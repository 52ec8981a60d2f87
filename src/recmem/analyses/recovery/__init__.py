"""Measures how often each criterion picks the model that made the data."""
