"""Klauer's (2010) latent-trait model of how people differ, for any model that the engine fits."""
