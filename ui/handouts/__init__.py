"""What a teacher hands out with the lesson. Every answer in it comes from the core."""

from ui.handouts.notebook import notebook
from ui.handouts.worksheet import worksheet


def handouts() -> dict[str, str]:
    """Each file's text, by its path within an export. Students should not see those under teacher/."""
    return {
        "worksheet.html": worksheet(with_answers=False),
        "notebook.ipynb": notebook(solved=False),
        "teacher/worksheet-key.html": worksheet(with_answers=True),
        "teacher/notebook-solved.ipynb": notebook(solved=True),
    }
