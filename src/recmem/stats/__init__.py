"""General statistics that the branches share."""
