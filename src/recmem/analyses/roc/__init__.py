"""Measures memory and bias without a model: rates, d′, c, AUC and the zROC."""
