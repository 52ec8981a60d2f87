"""Measures how well each of two models mimics the other."""
