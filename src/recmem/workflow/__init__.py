"""What the Snakefile and its scripts need, without importing Snakemake."""
