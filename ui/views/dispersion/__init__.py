"""The parts of the page on P1's Gaussian example."""
