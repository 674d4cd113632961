"""A fusion to take home: trained once, saved as JSON, and applied to new trials."""
