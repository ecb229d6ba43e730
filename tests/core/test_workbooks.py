import csv
import io
import json
import random
import tempfile
import zipfile
from datetime import date, datetime, time
from itertools import pairwise
from zoneinfo import ZoneInfo

import openpyxl
import pytest
import time_machine

from core.errors import Invalid
from core.tables import archive, xlsx
from core.tables.cells import Amount, Sheet, without_cards
from core.tables.files import open_table
from core.tables.writers import FORMATS
from tests.harness import expansion


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def values(path):
    with open_table(path, expected=["value"]) as table:
        return [(row.number, row.cells["v"]) for row in table.rows({"v": "value"})]


def written(format, *rows, columns=("amount", "note", "at", "day")):
    return b"".join(FORMATS[format].write(Sheet("refunds", columns, rows)))


def test_cells_are_read_as_the_spreadsheet_shows_them(tmp_path):
    cells = [
        (0.1 + 0.2, "0.3"),
        (1.1 * 1100, "1210"),
        (4.255, "4.2550"),
        (4522268869855336, "4.52226886985534E+15"),
        (datetime.fromisoformat("2026-02-03 23:59:58.700"), "2026-02-03 23:59:59"),
        (date(2026, 2, 3), "2026-02-03"),
        (time(9, 5), "09:05:00"),
        ('two\nlines, "quoted"; 猫', 'two\nlines, "quoted"; 猫'),
    ]
    rows = [["Title"], [], ["Value"], *([value] for value, _ in cells)]

    found = values(workbook(tmp_path / "book", notes=[["Read me"]], data=rows))

    assert found == [(number, text) for number, (_, text) in enumerate(cells, 4)]


def test_a_workbook_that_is_unclear_damaged_or_inflated_is_refused(tmp_path):
    path = workbook(tmp_path / "book", June=[["value"], [1]], July=[["value"], [2]])
    with pytest.raises(Invalid, match='"June" and "July" both have the columns'):
        values(path)

    whole = workbook(path, June=[["value"], [1]]).read_bytes()
    path.write_bytes(whole[:-100])
    with pytest.raises(Invalid, match="no XLSX workbook that can be read"):
        values(path)

    path.write_bytes(whole)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", b" " * 11_000_000)
    with pytest.raises(Invalid, match="unpacks to more than can be read"):
        values(path)


@pytest.mark.parametrize(
    ("rows", "strings", "words"),
    [
        (["<row>", "<c/>" * 220_000, "</row>"], [], "unpacks to more"),
        (["<row/>", "<mergeCell/>" * 80_000] * 3, [], "unpacks to more"),
        (["<row>", " " * 11_000_000, "</row>"], [], "unpacks to more"),
        (
            ["<row>", '<c t="s"><v>0</v></c>' * 2, "</row>"],
            [f"<si><t>{'x' * 70_000}</t></si>"],
            "Row 1 is over the limit of 128,000 characters",
        ),
    ],
    ids=range(4),
)
def test_a_small_workbook_cannot_fill_the_memory(tmp_path, rows, strings, words):
    path = tmp_path / "book"
    path.write_bytes(expansion.workbook(rows, strings=strings, ballast=200_000))
    with pytest.raises(Invalid, match=words):
        values(path)


def test_rows_that_have_been_read_do_not_count_as_held(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_HELD_BYTES", 50_000)
    path = workbook(tmp_path / "book", June=[["value"], *[[n] for n in range(10_000)]])
    assert len(values(path)) == 10_000


def test_rows_heights_are_dropped_or_else_count_as_held(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_HELD_ELEMENTS", 1000)
    path = tmp_path / "book"
    rows = (f'<row ht="12.8" r="{n}" hidden="false"><c/></row>' for n in range(1, 5001))
    path.write_bytes(expansion.workbook(rows))
    with archive.bounded_copy(path) as copy:
        sheet = openpyxl.load_workbook(copy).active
    assert sheet.max_row == 5000
    assert len(sheet.row_dimensions) < 50  # those that lie across two blocks

    path.write_bytes(expansion.workbook(["<row ht='12.8'/>"] * 5000))
    with pytest.raises(Invalid, match="unpacks to more"):
        values(path)


def with_part(path, name, content):
    with zipfile.ZipFile(path) as old:
        parts = {each: old.read(each) for each in old.namelist()}
    with zipfile.ZipFile(path, "w") as new:
        for each, data in (parts | {name: content}).items():
            new.writestr(each, data)
    return path


def test_a_large_part_is_refused_only_if_it_would_be_held(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_HELD_BYTES", 50_000)
    path = workbook(tmp_path / "book", June=[["value"], *[[n] for n in range(2000)]])
    with_part(path, "xl/calcChain.xml", f"<calcChain>{'<c/>' * 50_000}</calcChain>")
    with_part(path, "xl/media/logo.svg", "<!DOCTYPE svg><svg/>")
    assert len(values(path)) == 2000

    with zipfile.ZipFile(path) as book:
        rows = book.read("xl/worksheets/sheet2.xml")
    for styles in (rows, "<!DOCTYPE styleSheet><styleSheet/>"):
        with pytest.raises(Invalid, match="unpacks to more"):
            values(with_part(path, "xl/styles.xml", styles))


def test_a_sheet_is_read_past_the_size_that_it_states(tmp_path):
    path = workbook(tmp_path / "book", June=[["value"], [1], [2]])
    with zipfile.ZipFile(path) as book:
        rows = book.read("xl/worksheets/sheet2.xml")
    assert b'"A1:A3"' in rows
    with_part(path, "xl/worksheets/sheet2.xml", rows.replace(b'"A1:A3"', b'"A1:A1"'))
    assert values(path) == [(2, "1"), (3, "2")]


def test_a_workbook_holds_text_as_typed_and_amounts_to_the_last_digit():
    notes = ["https://example.com", "{=1+1}", "<r><t>a</t></r>", "007", "two\r\nlines"]
    data = written("xlsx", [Amount(10**15 - 1, "KWD"), *notes], columns="abcdef")

    _, (amount, *cells) = openpyxl.load_workbook(io.BytesIO(data)).active

    assert (str(amount.value), amount.number_format) == ("999999999999.999", "0.000")
    assert [cell.value for cell in cells] == [*notes[:-1], "two\nlines"]
    assert {(c.data_type, c.quotePrefix, c.hyperlink) for c in cells} == {("s", True, None)}


def test_a_workbook_repeats_its_bytes_and_leaves_no_files(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    first = written("xlsx", [1], columns=["n"])
    with time_machine.travel("2040-06-01"):
        assert written("xlsx", [1], columns=["n"]) == first

    abandoned = xlsx.write_xlsx(Sheet("refunds", ["n"], [[1]]))
    next(abandoned)
    assert not list(tmp_path.iterdir())
    abandoned.close()
    with pytest.raises(ZeroDivisionError):
        list(xlsx.write_xlsx(Sheet("refunds", ["n"], ([1 // n] for n in range(600, -1, -1)))))
    assert not list(tmp_path.iterdir())


def test_a_workbook_is_given_out_while_its_rows_are_still_coming():
    chance, taken = random.Random(0), []

    def rows():
        for _ in range(10_000):
            taken.append(f"id-{chance.randbytes(32).hex()}")
            yield taken[-1:]

    pieces = [(len(taken), piece) for piece in xlsx.write_xlsx(Sheet("refunds", ["id"], rows()))]

    assert max(later - sooner for (sooner, _), (later, _) in pairwise([(0, b""), *pieces])) < 2000
    book = openpyxl.load_workbook(io.BytesIO(b"".join(piece for _, piece in pieces)))
    assert [text for (text,) in book.active.values] == ["id", *taken]


def test_a_workbook_keeps_columns_in_place_and_text_within_what_a_spreadsheet_reads():
    data = written("xlsx", [None, "", " a ", "x" * 40_000, {"b": 1}, "_x0041_"], columns="abcdef")

    sheet = openpyxl.load_workbook(io.BytesIO(data)).active

    # openpyxl leaves the last as it is stored, where a spreadsheet shows _x0041_.
    expected = [None, None, " a ", "x" * 32_767, '{"b": 1}', "_x005F_x0041_"]
    assert [cell.value for cell in sheet[2]] == expected
    assert (sheet["A1"].font.bold, sheet.freeze_panes) == (True, "A2")


def test_rows_beyond_a_sheets_bytes_go_on_the_next(monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_SHEET_BYTES", 1500)

    data = written("xlsx", *([letter * 1000] for letter in "abc"), columns=["n"])

    book = openpyxl.load_workbook(io.BytesIO(data))
    found = {sheet.title: [text[0] for (text,) in sheet.values] for sheet in book}
    assert found == {"refunds": ["n", "a", "b"], "refunds 2": ["n", "c"]}


def test_a_negative_amount_stays_a_number_while_text_never_becomes_a_formula():
    at = datetime(2026, 1, 31, 21, 30, tzinfo=ZoneInfo("America/New_York"))
    notes = ["=1+1", " @x", "-2+3", "a;=1", "<b>&\x07"]
    rows = [(Amount(-4210, "USD"), note, at, at.date()) for note in notes]

    _, *lines = csv.reader(io.StringIO(written("csv", *rows).decode()))
    _, *cells = openpyxl.load_workbook(io.BytesIO(written("xlsx", *rows))).active
    records = json.loads(written("json", *rows))

    assert lines[0] == ["-42.10", "'=1+1", "2026-01-31T21:30:00-05:00", "2026-01-31"]
    assert [line[1] for line in lines[1:4]] == ["' @x", "'-2+3", "a;'=1"]
    assert [cell.data_type for cell in cells[0]] == ["n", "s", "s", "d"]
    assert [cell.value for cell in cells[0][:3]] == [-42.1, "=1+1", lines[0][2]]
    assert (cells[0][0].number_format, cells[0][3].value.date()) == ("0.00", at.date())
    assert cells[4][1].value == "<b>& "
    assert [records[0][key] for key in ("amount", "amount_minor", "note")] == [
        "-42.10",
        -4210,
        "=1+1",
    ]


@pytest.mark.parametrize(("count", "sizes"), [(0, [1]), (3, [4]), (7, [4, 4, 2])])
def test_rows_beyond_a_sheets_limit_go_on_the_next(monkeypatch, count, sizes):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 4)

    data = written("xlsx", *([n] for n in range(count)), columns=["n"])

    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(data))]
    assert [len(rows) for rows in sheets] == sizes
    assert [row[0] for rows in sheets for row in rows[1:]] == list(range(count))
    assert json.loads(written("json")) == []


def test_a_card_number_is_masked_however_it_is_spaced():
    text = (
        "4242 4242 4242 4242 12/29, 378282246310005, 5555-5555-5555-4444; parcel 4242424242424241"
    )

    assert without_cards(text) == (
        "[card number]/29, [card number], [card number]; parcel 4242424242424241"
    )
