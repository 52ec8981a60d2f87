"""Paper-style tables and the HTML reports."""
