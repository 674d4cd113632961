"""The parts of the `subsystems` page."""
