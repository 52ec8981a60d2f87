"""Tests the effects of group, condition, strength and covariates on measures and parameters."""
