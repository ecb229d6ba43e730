import gzip
from datetime import UTC, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Invalid
from core.tables import table, text
from core.tables.notation import Notation

LONDON = ZoneInfo("Europe/London")
COLUMNS = {"id": "Order ID", "price": "Unit price"}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with text.open_lines(path, **options) as lines:
            return list(table.Table(lines, expected=COLUMNS.values()).rows(COLUMNS))

    return read


@pytest.mark.parametrize(
    "content",
    [
        'Order ID,Unit price\nA,"1,5"\n',
        "Order ID;Unit price\r\nA;1,5",
        "Order ID\tUnit price\rA\t1,5\r",
        "\ufeffsep=|\nOrder ID|Unit price\nA|1,5\n",
        ' UNIT_PRICE , Note, order-id\n "1,5" , x, A \n',
        "Report, by Order ID\n\n;;\nOrder ID;Unit price;;\n;;\nA;1,5;;\n\n",
        'Order ID;"Unit\nprice";Note\nA;1,5\nOrder ID;Unit price;Note\n',
        '\ufeff"Order ID";Unit price\nA;1,5\n\ufeff"Order ID";Unit price\n',
        gzip.compress(b"Order ID;Unit price\nA;1,5\n", mtime=0),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert [(row.cells, row.fault) for row in read(content)] == [
        ({"id": "A", "price": "1,5"}, None)
    ]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    rows = read('Title\n\nOrder ID,Unit price\n"A\nB",1\n\nC,2\n')
    assert [row.number for row in rows] == [4, 6]


def test_a_row_with_too_many_cells_is_marked(read):
    assert "more cells" in read("Order ID,Unit price\nA,1,250.00\n")[0].fault


def test_another_encoding_must_be_named(read):
    content = "Order ID,Unit price\nA,1\nCafé,2\n"
    with pytest.raises(Invalid, match=r"Line 3 is not utf-8.*--encoding"):
        read(content.encode("cp1252"))
    with pytest.raises(Invalid, match="--encoding"):
        read(content.encode("utf-16-le"))
    with pytest.raises(Invalid, match="not known"):
        read(content, encoding="hex")
    assert read(content.encode("utf-16"), encoding="utf-16")[1].cells["id"] == "Café"
    assert read(f"\ufeffsep=,\n{content}", encoding="UTF8")[0].number == 2


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("\n\n", "empty"),
        ("a,b\n", "None of the first"),
        ("Order ID,Unit prize\n", 'no column "Unit price". Did you mean "Unit prize"'),
        ("Order ID,Unit price,Unit price\n", "2 columns"),
        ('Order ID,Unit price\n"A,1\nB,2\n', "Row 2 opens a quote"),
        ('Order ID,Unit price\n"A,1\nB,2\n"C",3\n', "Row 2 opens a quote"),
        ("Order ID,Unit price" + "," * table.MAX_COLUMNS, "1,000 columns"),
        ("Order ID,Unit price\n" + "x" * (table.MAX_ROW_CHARACTERS + 1), "Row 2 is over"),
        ("x" * (text.MAX_LINE_CHARACTERS + 1), "Line 1 is over"),
        (gzip.compress(b"Order ID,Unit price\nA,1\n", mtime=0)[:-6], "cut short"),
        (gzip.compress(b"Order ID,Unit price\n" + (b" " * 99_999 + b"\n") * 11), "200 times"),
        ("Order ID,Unit price\nA,1\n\ufeffA,2\n", "Row 3 starts with a byte-order mark"),
    ],
    ids=range(12),
)
def test_a_broken_table_is_refused_with_the_cause(read, content, words):
    with pytest.raises(Invalid, match=words):
        read(content)


@pytest.mark.parametrize(
    ("written", "minor"),
    [
        *((x, 123450) for x in ("1234.5", "1,234.50", "1.234,50", "1\u00a0234,50", "1'234.50")),
        *((x, 123450) for x in ("$1,234.50", "USD 1234.50", "1234,5 $", "US$1234.5", "+1234.5000")),
        *((x, -1080) for x in ("-$10.80", "$-10.80", "(10.80)", "10.80-", "\u221210.80")),
        ("1,25,000.00", 12500000),
        ("1,234,567", 123456700),
        ("1.23450E+03", 123450),
        ("\uff15\uff0e\uff10", 500),
        (".5", 50),
        ("$.50", 50),
        ("0,500", 50),
        ("9007199254740.93", 900719925474093),
    ],
)
def test_amounts_are_read_as_people_write_them(written, minor):
    assert Notation(LONDON).minor(written, "USD") == minor


@pytest.mark.parametrize(
    "written",
    [
        "",
        "five",
        "1e3",
        "1.25E+03",
        "1,23,4",
        "1.2.3",
        "5%",
        "5k",
        "--5",
        "NaN",
        "€5",
        "0.001",
        "1 2",
    ],
)
def test_what_is_no_amount_in_the_currency_is_refused(written):
    with pytest.raises(Invalid):
        Notation(LONDON).minor(written, "USD")


def test_three_digits_after_one_mark_need_settling():
    with pytest.raises(Invalid, match=r'"1,250".*--decimal-mark point or --decimal-mark comma'):
        Notation(LONDON).number("1,250")
    assert Notation(LONDON, decimal_mark="point").number("1,250") == 1250
    assert Notation(LONDON, decimal_mark="comma").number("1,250") == Decimal("1.25")
    with pytest.raises(Invalid, match="does not fit"):
        Notation(LONDON, decimal_mark="comma").number("2.55")


def test_a_file_settles_its_notation_unless_it_contradicts_itself():
    notation = Notation(LONDON)
    notation.observe_number("2,55", row=2)
    notation.observe_time("25/12/2026", row=3)
    assert notation.number("1.234") == 1234
    assert notation.time("01/02/2026").month == 2
    assert '--date-order dmy, because of "25/12/2026" in row 3' in notation.conclusions()[0]
    notation.observe_number("2.55", row=4)
    notation.observe_time("12/25/2026", row=4)
    with pytest.raises(Invalid, match="--decimal-mark"):
        notation.number("1.234")
    with pytest.raises(Invalid, match="--date-order dmy or --date-order mdy"):
        notation.time("01/02/2026")


@pytest.mark.parametrize(
    "written",
    [
        "2026-07-25 15:04",
        "2026-07-25T14:04:00Z",
        "2026-07-25 10:04:00 -0400",
        "2026/7/25 15:04",
        "25.07.2026, 15:04",
        "7/25/26 3:04 PM",
        "Sat, 25 Jul 2026 14:04:00 GMT",
        "July 25th, 2026 at 3:04pm",
        "25-Jul-26 15:04 BST",
        "25/07/2026 16:04 GMT+2",
        "07/25/2026 07:04:00 PDT",
    ],
)
def test_times_are_read_as_people_write_them(written):
    assert Notation(LONDON).time(written) == datetime(2026, 7, 25, 14, 4, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    ["July 2026", "25 July", "15:04", "46228", "31/02/2026", "2026-25-07", "2026-07-25 15:04 IST"],
)
def test_no_part_of_a_date_is_made_up(written):
    with pytest.raises(Invalid):
        Notation(LONDON).time(written)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"0129-+/.,:$( T²٣", "2026", "Jul", "pm", "99999", "Z", "inf"])))
def test_any_cell_gives_a_value_or_a_message(parts):
    notation = Notation(LONDON)
    for read in (notation.time, notation.whole_number, lambda cell: notation.minor(cell, "USD")):
        try:
            result = read("".join(parts))
        except Invalid as problem:
            result = problem.message
        assert isinstance(result, datetime | int | str)
