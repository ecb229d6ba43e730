import io
from datetime import date

import openpyxl


def test_a_workbook_gives_the_orders_that_its_csv_would(shop, run, stored):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["reference", "placed_at", "currency", "status", "quantity", "unit_price"])
    book.active.append([1001, date(2026, 2, 1), "USD", "delivered", 3, 0.29])
    book.active.append([1002, date(2026, 2, 1), "KWD", "delivered", 1, 4.255])
    book.save(data)

    assert run(data.getvalue(), name="orders.xlsx").orders == {"created": 2}
    assert [stored(n).sale.lines[0].unit_price_minor for n in ("1001", "1002")] == [29, 4255]
    assert stored("1001").placed_at.date() == date(2026, 2, 1)
