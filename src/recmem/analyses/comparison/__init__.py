"""Compares the fits over participants: nested tests, wins and signed-rank tests."""
