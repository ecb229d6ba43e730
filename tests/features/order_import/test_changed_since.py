"""Files that tell of an exchange, or of a refund since the last import."""

from tests.features.order_import.test_shopify import export
from tests.shop import check

EXCHANGE = """reference,placed_at,currency,status,total,quantity,unit_price,returned_elsewhere
1001,2026-07-01,USD,delivered,100.00,1,70.00,1
1001,2026-07-01,USD,delivered,100.00,1,30.00,
1001,2026-07-01,USD,delivered,100.00,1,70.00,
"""
ORDER = {"reference": "#1001"}
CLAIMANT = {"email": "c17@example.com", "verified_by": "signed_in"}


def test_the_total_of_an_exchanged_order_is_what_was_paid(shop, run, payments):
    assert run(EXCHANGE).orders == {"created": 1}
    assert payments("1001") == [("manual", "order-1001", 10_000)]


def test_a_refund_in_a_later_export_stops_the_earlier_copys_payout(shop, run):
    run(export())
    case = shop.hold(ORDER, reason="defective", claimant=CLAIMANT)
    shop.approve(case)
    refunded = export({"Refunded Amount": "10.00"})

    run(refunded, "--dry-run")
    assert not shop.row(case).order.payments.get().credited
    assert run(refunded).orders == {"left_out": 1}
    shop.work()
    case = shop.case(case)
    assert case["state"] == "proposed"
    assert "10.00 USD was already refunded" in check(case, "credited_elsewhere")["detail"]
