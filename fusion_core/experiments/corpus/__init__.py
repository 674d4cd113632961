"""A corpus on disk: its speakers, their roles and their speech."""
