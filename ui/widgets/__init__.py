"""Controls, the settings in the link, and uploads."""
