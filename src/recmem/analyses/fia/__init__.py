"""Gives tree models their FIA penalty."""
