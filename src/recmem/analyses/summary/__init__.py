"""Sets all the studies of a folder side by side, and writes the page that leads to them."""
