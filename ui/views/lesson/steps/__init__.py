"""The steps that ask a question, one a file."""
