"""Figures of sorted fusion (P1)."""
