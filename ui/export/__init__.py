"""What `fusion-lab export` writes: the lesson and the tour as files that need no server."""
