"""The scripts that make the files in data/. Run each as `python -m tools.NAME`."""
