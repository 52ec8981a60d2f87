"""Tests between models, mimicry and planning."""
