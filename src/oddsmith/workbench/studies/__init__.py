"""Studies: a file's grid of cells, each measured on the same deals, and summed up."""
