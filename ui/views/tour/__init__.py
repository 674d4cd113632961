"""The tour: seven screens with no equations, and the summary to take away."""
