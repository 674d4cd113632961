"""The parts of the handsets page, which the lesson and the tour reuse."""
