"""Plumbing that every layer may use: errors, limits, seeds, settings and text."""
