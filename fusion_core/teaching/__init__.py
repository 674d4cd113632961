"""Simulations, and the other models that exist for a picture."""
