"""A grid of cells: planning it, keeping it, launching it and tabulating it."""
