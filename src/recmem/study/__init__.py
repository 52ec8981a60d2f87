"""Puts the analyses together: a study file's keys, its data, and its tables in memory."""
