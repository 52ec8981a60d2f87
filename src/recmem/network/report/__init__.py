"""Writes the report of the network simulation."""
