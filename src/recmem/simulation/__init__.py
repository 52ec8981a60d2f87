"""Simulates data from models and fits them again."""
