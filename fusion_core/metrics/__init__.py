"""Error rates, DET curves, costs and their intervals."""
