"""Figures of adapted fusion (P2)."""
