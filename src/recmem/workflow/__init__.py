"""Runs the jobs in a working folder, for the Snakefile. It does not import Snakemake."""
