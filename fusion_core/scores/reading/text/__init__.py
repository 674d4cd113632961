"""From a file as it was saved to a table of text cells, and what each cell means."""
