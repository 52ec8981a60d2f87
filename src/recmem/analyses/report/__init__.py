"""Joins the sections of the analyses into a study's report."""
