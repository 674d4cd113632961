"""From a file as it was saved to its text, its separator and its header."""
