"""Trials that calibrate and measure the live verdict."""
