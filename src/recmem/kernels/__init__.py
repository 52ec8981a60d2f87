"""Compiles and caches Numba kernels, and gives them a vector type."""
