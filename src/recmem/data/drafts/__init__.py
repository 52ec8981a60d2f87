"""Writes a first study file from the columns and values of a data file."""
