"""P2's protocol: personal samples, the fusion methods, and their comparison."""
