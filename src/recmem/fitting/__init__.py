"""The one engine that evaluates, fits and simulates every model."""
