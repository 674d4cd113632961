"""Users' score files, in any of the known layouts."""
