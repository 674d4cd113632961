"""The parts of each page, in a folder of its name. The lesson and the tour reuse them."""
