"""P2's experiment (section 4): seven subsystems, at four levels."""
