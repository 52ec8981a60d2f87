"""Models as data: equations, built-in families and file formats."""
