"""The parts of the page that evaluates a viewer's own scores."""
