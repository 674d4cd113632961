"""The parts of the relevance page."""
