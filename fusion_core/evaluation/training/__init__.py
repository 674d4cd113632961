"""Training `auto` and its defence, with every choice made by cross-validation."""
