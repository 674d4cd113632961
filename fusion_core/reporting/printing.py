"""Users' text in a terminal. This imports nothing, so a command that only needs it starts quickly."""


def printable(line: str) -> str:
    """A line in which users' names cannot steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)
