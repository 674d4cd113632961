"""What is asked of the results: which to use, who bears the errors, spoofs, and the papers' tables."""
