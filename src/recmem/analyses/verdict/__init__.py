"""Decides between models, and tests their fit, by simulating whole studies from each."""
