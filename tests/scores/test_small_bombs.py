"""Small files that would unpack into gigabytes are refused with little memory, in a process with a cap."""

import gzip
import subprocess
import sys
import zipfile

import pyarrow as pa
import pytest

from fusion_core.scores.reading.text import cells
from tests.scores.files import lines, named

READ_UNDER_A_CAP = """
import resource, sys
from fusion_core import InputError, read_scores
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
for path in sys.argv[1:]:
    try:
        read_scores(open(path, "rb"))
    except InputError as error:
        print(error)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""
SHEETS = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def gzipped(path, piece):
    """Nearly a gigabyte of `piece`, over and over."""
    path.write_bytes(gzip.compress(piece * (2**20 // len(piece))) * 900)


def workbook(path, rows, strings=("x" * 32_000,)):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="a" Type="{LINKS}/officeDocument" Target="xl/workbook.xml"/>'
            "</Relationships>",
        )
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{SHEETS}" xmlns:r="{LINKS}"><sheets><sheet name="a" sheetId="1" r:id="a"/>'
            "</sheets></workbook>",
        )
        book.writestr(
            "xl/_rels/workbook.xml.rels",
            f'<Relationships><Relationship Id="a" Type="{LINKS}/worksheet" Target="worksheets/sheet1.xml"/>'
            "</Relationships>",
        )
        book.writestr(
            "xl/sharedStrings.xml", f"<sst>{''.join(f'<si><t>{s}</t></si>' for s in strings)}</sst>"
        )
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")


def repeated(index):
    return "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>{index}</v></c></row>' for n in range(1, 100_001))


BOMBS = {
    "one line.gz": (gzipped, b"1,", "a line of over 4 MB"),
    "returns.gz": (gzipped, b"1 2\r", "more than 10,000,000 trials"),
    "long rows.gz": (gzipped, b"x" * 999 + b" 1 0.5\r", "over 50 times its size"),
    "wide rows.gz": (gzipped, b"0," * 999 + b"\n", "over 50 times its size"),
    "one string.xlsx": (workbook, repeated(0), "limit for a workbook"),
    "far cell.xlsx": (
        workbook,
        '<row><c r="A1"><v>1</v></c><c r="S1000000"><v>1</v></c></row>',
        "limit for a",
    ),
    "no addresses.xlsx": (
        workbook,
        f"<row>{'<c><v>1</v></c>' * 16_000}</row>{'<row><c><v>1</v></c></row>' * 50_000}",
        "limit for a workbook",
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps and measures memory as Linux does")
def test_each_is_refused_within_500_megabytes(tmp_path):
    for name, (write, content, _) in BOMBS.items():
        write(tmp_path / name, content)
    words = [sys.executable, "-c", READ_UNDER_A_CAP, *(tmp_path / name for name in BOMBS)]
    *messages, kilobytes = subprocess.run(
        words, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    for message, (*_, cause) in zip(messages, BOMBS.values(), strict=True):
        assert cause in message
    assert int(kilobytes) < 500_000


def test_one_long_note_does_not_count_against_every_cell(tmp_path):
    workbook(tmp_path / "a.xlsx", repeated(1), strings=("x" * 32_000, "client"))
    assert len(cells.read_table(tmp_path / "a.xlsx").lines) == 100_000


def test_arrows_threads_get_no_memory_of_pythons(monkeypatch):
    """One that frees a Python object while the interpreter shuts down aborts the process."""
    buffers, reader = [], pa.BufferReader
    monkeypatch.setattr(pa, "BufferReader", lambda buffer: buffers.append(buffer) or reader(buffer))
    cells.read_table(named("a", lines("{user} {probe} {score}")))
    # A view of Python's bytes is read-only.
    assert [buffer.is_mutable for buffer in buffers] == [True]
