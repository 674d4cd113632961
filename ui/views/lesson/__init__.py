"""The lesson: one module a step."""
