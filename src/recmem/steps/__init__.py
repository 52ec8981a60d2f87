"""How an analysis declares its steps, and how those become jobs."""
