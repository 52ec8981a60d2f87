"""Readers: from a user's files to designs and counts."""
