"""The lesson and the tour as steps, written once for the app and for the exported files."""
