"""A table as spreadsheets and people save it reads like the clean one."""

import io

import openpyxl
import pytest

from fusion_core.errors import InputError
from fusion_core.scores.reading import limits
from fusion_core.scores.reading.reader import read_scores
from tests.scores.files import lines, named, rows_of

ROWS = ["user,probe,label,a", *lines("{user}é,{probe},{client},{score}")]
CLEAN = "\n".join(ROWS) + "\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAVED = {
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "european": EUROPEAN.encode(),
    "separator line": ("sep=;\n" + EUROPEAN).encode(),
    "padded title": ("Scores 2024;;;\n;;;\n" + EUROPEAN + ";;;\n;;;\n").encode(),
    "title": ("Scores, run 3\n\nExported,2024\n" + CLEAN).encode(),
    "title as wide as the table": ("Run,3,of,4.5\n" + CLEAN).encode(),
    "group names": ("Trial,,,Systems\n" + CLEAN).encode(),
    "empty rows": CLEAN.replace("\n", "\n\n  \n").encode(),
    "stray spaces": CLEAN.replace(",", " , ").encode(),
    "letter case": CLEAN.replace("user,probe,label", "USER,Probe ID,Label")
    .replace("client", "Client")
    .encode(),
    "quoted": "\n".join('"' + row.replace(";", '","') + '"' for row in EUROPEAN.splitlines()).encode(),
    "trailing separator": CLEAN.replace("\n", ",\n").encode(),
    "empty first column": "\n".join("," + row for row in ROWS).encode(),
    "minus sign": CLEAN.replace("-", "−").encode(),
    "separate accent": CLEAN.replace("é", "e\u0301", 3).encode(),
    "two files end to end": "\n".join([*ROWS[:5], ROWS[0], *ROWS[5:]]).encode(),
    "rows commented out": f"{CLEAN}#{ROWS[1]}\n# {ROWS[2]}\n".encode(),
    "a note beside the table": "\n".join(
        row + (",EER,0.12" if n == 3 else ",,") for n, row in enumerate(ROWS)
    ).encode(),
    "totals": (CLEAN + "Total,,,12.5 in all\n").encode(),
}


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return named("a.xlsx", file.getvalue())


@pytest.mark.parametrize("form", SAVED)
def test_same_as_clean(form):
    trials = read_scores(named("a.csv", SAVED[form])).trials
    assert rows_of(trials) == rows_of(read_scores(named("a.csv", ROWS)).trials)
    assert trials.systems == ("a",)


def test_the_western_windows_code_page():
    text = "user;label;a\nJosé;client;1,5\nJosé;impostor;0,5\nMüller;client;2\nMöller;impostor;0\n"
    trials = read_scores(named("a.csv", text.encode("cp1252"))).trials
    assert trials.scores[:, 0].tolist() == [1.5, 0.5, 2, 0]
    assert list(trials.ids["user"].categories) == ["José", "Möller", "Müller"]


def test_workbook():
    rows = [
        ["Results"],
        [],
        [None, "user\nid", "label", "a"],
        [None, 7, True, 0.1 + 0.2],
        [None, "007", False, -2],
    ]
    trials = read_scores(saved(workbook(notes=[["Read me"]], scores=rows))).trials
    assert rows_of(trials) == [("007", False, -2), ("7", True, pytest.approx(0.3, abs=1e-15))]


def test_a_workbook_with_two_tables_is_a_question():
    rows = [["user", "label", "a"], ["u", "client", 0.5], ["u", "impostor", 0.1]]
    with pytest.raises(InputError, match=r"several sheets \(dev, test\)"):
        read_scores(saved(workbook(dev=rows, test=rows)))


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_WORKBOOK_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="1 MB unpacked"):
        read_scores(saved(workbook(scores=[["x" * 30_000 + str(n)] for n in range(40)])))


def test_a_stray_cell_in_the_far_corner_is_refused_not_allocated():
    book = workbook(scores=[["user", "label", "a"]])
    book["scores"]["XFD1048576"] = 1
    with pytest.raises(InputError, match="limit for a workbook"):
        read_scores(saved(book))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "1.000"], [1234.5, 1000]),
        (["1\u00a0234,5", "-0,25"], [1234.5, -0.25]),
        (["1,5E-03", "+2"], [0.0015, 2]),
        (["12,5 %", "-50%"], [0.125, -0.5]),
        (["1,234", "0,123"], [1.234, 0.123]),
    ],
)
def test_number_forms(cells, expected):
    table = named("a.csv", ["label;a", f"client;{cells[0]}", f"impostor;{cells[1]}"])
    assert read_scores(table).trials.scores[:, 0].tolist() == expected


@pytest.mark.parametrize(
    ("cell", "message"),
    [("1,234", "decimals or thousands"), ("about 3", "not a number"), ("3%", "not a number")],
)
def test_a_doubtful_number_names_its_row(cell, message):
    table = named("a.csv", ["Title", "label;a", "client;12", "", "client;15", f"impostor;{cell}"])
    with pytest.raises(InputError, match=f"a.csv, row 6, a: .*{message}"):
        read_scores(table)
