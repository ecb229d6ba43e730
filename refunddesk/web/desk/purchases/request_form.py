"""Defines the form in which a person requests a refund of an order or a payment."""

import uuid
from typing import Any

from django import forms
from django.http import QueryDict

from core.money import format_amount
from policies.document import Policy
from refunddesk.web.common.forms import AmountField, note_field, reason_field
from refunddesk.web.desk.parts.lines_form import LinesForm
from refunds.context import RefundContext


class RequestForm(LinesForm):
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    customer_statement = note_field("What the customer said (optional)", required=False)

    def __init__(
        self,
        data: QueryDict | None,
        *,
        context: RefundContext,
        currency: str,
        policy: Policy | None,
    ) -> None:
        super().__init__(data)
        self.currency = currency
        self.offer_lines(context)
        self.offer_ways("amount", "rest", required="Choose what to refund.")
        self.fields["amount"] = AmountField(f"Amount in {currency}", currency)
        self.fields["destination"] = forms.ChoiceField(
            label="Pay it",
            choices=[("original", "Back the way it was paid"), ("store_credit", "As store credit")],
            required=False,
        )
        self.fields["reason"] = reason_field(policy)

    def clean(self) -> None:
        """Require what was filled in to agree with what was chosen, so that nothing is ignored."""
        what, amount = self.cleaned_data.get("what"), self.cleaned_data.get("amount")
        if self.errors:
            return
        if what == "amount" and amount is None:
            self.add_error("amount", "Give the amount.")
        elif what != "amount" and amount is not None:
            self.add_error("amount", "Choose \u201cAn amount\u201d, or leave this empty.")
        elif what == "items" and not self.names_items():
            self.add_error("what", "Give the number of units, or tick the shipping.")
        elif what != "items" and self.names_items():
            self.add_error("what", "Choose \u201cItems\u201d, or leave the items empty.")

    def asked(self) -> dict[str, Any]:
        """Return the answers as fields of a request document."""
        data = self.cleaned_data
        amount = "" if data["amount"] is None else format_amount(data["amount"], self.currency)
        fields = {
            "reason": data["reason"],
            "customer_statement": data["customer_statement"],
            "amount": amount,
            "currency": amount and self.currency,
            "destination": data["destination"],
            "lines": [{"line": x.line, "quantity": x.quantity} for x in self.chosen_lines()],
            "shipping": data.get("shipping"),
        }
        return {name: value for name, value in fields.items() if value}

    def renew_key(self) -> None:
        """Replace the request key, after the old one proved to be used by another request."""
        self.data = {**dict(self.data.items()), "key": str(uuid.uuid4())}
