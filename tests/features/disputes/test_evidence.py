"""What the bank gets to read."""

from io import BytesIO

import pytest
from pypdf import PdfReader

from connectors.connector import Unsupported
from connectors.gateway import EvidenceTerms
from refunddesk.disputes import pdf
from refunddesk.disputes.evidence import Section
from refunddesk.disputes.respond import USUAL_TERMS
from tests.features.disputes.stories import Disputed, text_of
from tests.web.desk.visitor import Visitor


@pytest.mark.live
def test_it_has_the_refund_delivery_messages_and_policy_and_nothing_private(shop):
    order = shop.sell()
    said = "Too <b>blue</b> & chipped. My card is 4242 4242 4242 4242."
    case = shop.request(order, customer_statement=said, agent_summary="Sounds dubious")
    shop.work()
    Visitor(shop.reviewer).review(case).press("Add the note", text="A known nuisance")
    shop.request(order, claimant={"customer": "c_99"}, customer_statement="A stranger's words")
    dispute = Disputed(shop, order=order).learn()

    text, (refund,) = text_of(dispute.file), shop.sandbox.payment(dispute.charge).refunds
    for told in (
        f"confirmed as {refund.id}",
        "It was delivered on",
        "2 x Mug at 50.00 USD",
        "The customer: Too <b>blue</b> & chipped.",
        "We have refunded 100.00 USD",
        "Changed mind: Ask within 30 days",
    ):
        assert told in text
    for private in ("4242 4242", "dubious", "nuisance", "stranger"):
        assert private not in text
    assert dispute.given[0]["bytes"] == len(dispute.file)


def test_it_is_shortened_to_the_gateways_limits_and_keeps_every_section():
    sections = [Section("Messages", ["word " * 800] * 70), Section("Policy", ["30 days."])]
    terms = EvidenceTerms(most_bytes=20_000, most_pages=5, can_stage=False)
    file = pdf.render("Evidence", sections, terms)
    assert len(file) <= 20_000
    assert len(PdfReader(BytesIO(file)).pages) <= 5
    assert text_of(file).endswith("more are left out, to keep this file short.] Policy 30 days.")
    with pytest.raises(Unsupported):
        pdf.render(
            "Evidence", sections[1:], EvidenceTerms(most_bytes=9, most_pages=1, can_stage=False)
        )


def test_other_scripts_are_spelt_out_and_the_same_evidence_is_the_same_file():
    sections = [Section("Messages", ["Größe: 5 €", "Спасибо"])]
    file = pdf.render("Evidence", sections, USUAL_TERMS)
    assert text_of(file) == "Evidence Messages Größe: 5 € Spasibo [transliterated]"
    assert pdf.render("Evidence", sections, USUAL_TERMS) == file
