"""Recordings: decoding, features (P1 eq. 1), simulated handsets and the GSM codec."""
