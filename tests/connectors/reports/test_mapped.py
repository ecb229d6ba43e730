import unicodedata
from datetime import UTC, datetime

import pytest

from connectors.reports.layouts import header_names
from connectors.reports.mapping import ColumnMapping
from connectors.reports.rows import Kind
from core.errors import Invalid

BANK = "Abrechnung\nArt;Tag;Nr;Cent\nGutschrift;01.02.2026;7;1080\nVerkauf;01.02.2026;8;5.200\n"
MAPPING = {
    "columns": {"kind": "Art", "date": "Tag", "reference": "Nr", "amount": "Cent"},
    "kinds": {"refund": ["Gutschrift"]},
    "currency": "EUR",
    "timezone": "Europe/Berlin",
    "date_order": "dmy",
    "minor_units": True,
}


def test_adyens_sides_and_net_amounts_become_gross_ones(read):
    report = read(
        "Psp Reference,Creation Date,TimeZone,Type,Modification Reference,Gross Currency,"
        "Gross Debit (GC),Gross Credit (GC),Net Currency,Net Debit (NC),Net Credit (NC),"
        "Commission (NC),Markup (NC),Scheme Fees (NC),Interchange (NC)\n"
        "P1,2026-07-01 10:00:00,CEST,Settled,M1,GBP,,50.00,EUR,,57.50,,0.30,0.05,0.15\n"
        "P1,2026-07-02 10:00:00,CEST,Refunded,M2,GBP,10.00,,EUR,11.80,,0.10,,,\n"
        ",2026-07-03 10:00:00,CEST,Fee,Fees for June,USD,,,EUR,2.00,,,,,\n"
    )

    assert [(row.kind, row.reference, *row[5:10]) for row in report.rows] == [
        (Kind.PAYMENT, "P1", 5000, "GBP", 5800, "EUR", 50),
        (Kind.REFUND, "M2", -1000, "GBP", -1170, "EUR", 10),
        (Kind.FEE, "", -200, "EUR", -200, "EUR", 0),
    ]
    assert report.rows[1].at == datetime(2026, 7, 2, 8, tzinfo=UTC)


def test_squares_export_has_no_refund_ids_and_names_its_zone_in_words(read):
    text = (
        "Date,Time,Time Zone,Total Collected,Fees,Payment ID,Event Type\n"
        "7/14/26,12:05:00 AM,Pacific Time (US & Canada),-$10.80,$0.31,P1,Refund\n"
    )

    report = read(text, currency="CAD")

    (row,) = report.rows
    assert (row.kind, row.payment, *row[5:7], row.fee_minor) == ("refund", "P1", -1080, "CAD", -31)
    assert row.at == datetime(2026, 7, 14, 7, 5, tzinfo=UTC)
    assert (report.provider, report.has_references) == ("square", False)
    with pytest.raises(Invalid, match="is not in EUR"):
        read(text, currency="EUR")


def test_only_the_mapped_words_are_refunds(read, tmp_path):
    report = read(BANK, mapping=ColumnMapping.read(MAPPING))

    assert [(row.kind, row.amount_minor) for row in report.rows] == [
        (Kind.REFUND, -1080),
        (Kind.OTHER, 5200),
    ]
    assert report.rows[0].at == datetime(2026, 1, 31, 23, tzinfo=UTC)
    assert report.notes == ['Rows of these kinds are not refunds here: "Verkauf".']
    assert header_names(tmp_path / "report") == ["Art", "Tag", "Nr", "Cent"]


def test_refunds_of_both_signs_are_refused(read):
    with pytest.raises(Invalid, match=r"Row 5.*opposite sign to the one in row 3"):
        read(f"{BANK}Gutschrift;02.02.2026;7;-1080", mapping=ColumnMapping.read(MAPPING))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"kinds": {"refund": ["Sale"], "payment": ["sale"]}}, "is both refund and payment"),
        ({"columns": {"kind": "Art", "date": "Tag"}}, "either an amount column"),
        ({"timezone": "Berlin time"}, "time zone name"),
    ],
)
def test_a_mapping_that_cannot_work_is_refused(change, words):
    with pytest.raises(Invalid, match=words):
        ColumnMapping.read(MAPPING | change)


def test_accents_mean_the_same_composed_or_apart(read):
    columns = MAPPING["columns"] | {"amount": "Beträge"}
    mapping = MAPPING | {"columns": columns, "kinds": {"refund": ["Rückgabe"]}}
    text = unicodedata.normalize("NFD", "Art;Tag;Nr;Beträge\nRückgabe;01.02.2026;Ü7;1080\n")

    (row,) = read(text, mapping=ColumnMapping.read(mapping)).rows

    assert (row.kind, row.reference, row.amount_minor) == (Kind.REFUND, "Ü7", -1080)
