"""The figures that pages and reports share, as plain dictionaries in Plotly's JSON shape."""
