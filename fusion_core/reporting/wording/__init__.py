"""Results as sentences and rows of text, the same in the terminal, on the pages and in the report."""
