"""Modelling of recognition memory."""
