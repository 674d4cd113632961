"""The pictures that only the lesson draws."""
