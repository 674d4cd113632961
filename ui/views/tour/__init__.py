"""The tour: its screens, their pictures and the summary to take away."""
