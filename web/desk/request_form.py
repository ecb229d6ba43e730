"""The form in which a person requests a refund of an order or a payment."""

import uuid
from typing import Any

from django import forms
from django.http import QueryDict

from core.errors import Invalid
from core.money import format_amount, parse_amount
from policies.document import Policy
from refunds.scope import Scope
from web.desk import words
from web.desk.fields import LinesForm, note_field

_REASONS_WITHOUT_POLICY = ("changed_mind", "defective", "never_received", "goodwill")


class RequestForm(LinesForm):
    key = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    amount = forms.CharField(
        max_length=40,
        required=False,
        widget=forms.TextInput({"inputmode": "decimal", "autocomplete": "off"}),
    )
    customer_statement = note_field("What the customer said (optional)", required=False)

    def __init__(
        self, data: QueryDict | None, *, scope: Scope, currency: str, policy: Policy | None
    ) -> None:
        super().__init__(data)
        self.currency = currency
        self.offer_lines(scope)
        ways = ["amount", "rest", *(["items"] if self.lines else [])]
        self.fields["what"] = forms.ChoiceField(
            choices=[(way, way) for way in ways],
            error_messages={"required": "Choose what to refund."},
        )
        self.fields["amount"].label = f"Amount in {currency}"
        reasons = dict.fromkeys([*(policy.reasons if policy else _REASONS_WITHOUT_POLICY), "other"])
        self.fields["reason"] = forms.ChoiceField(
            choices=[("", "Choose a reason"), *((code, words.label(code)) for code in reasons)]
        )

    def clean_amount(self) -> str:
        text: str = self.cleaned_data["amount"]
        try:
            return text and format_amount(parse_amount(text, self.currency), self.currency)
        except Invalid as error:
            raise forms.ValidationError(error.message) from None

    def clean(self) -> None:
        """What was filled in must agree with what was chosen. Nothing typed is ignored."""
        what, amount = self.cleaned_data.get("what"), self.cleaned_data.get("amount")
        if self.errors:
            return
        if what == "amount" and not amount:
            self.add_error("amount", "Give the amount.")
        elif what != "amount" and amount:
            self.add_error("amount", "Choose \u201cAn amount\u201d, or leave this empty.")
        elif what == "items" and not self.names_items():
            self.add_error("what", "Give the number of units, or tick the shipping.")
        elif what != "items" and self.names_items():
            self.add_error("what", "Choose \u201cItems\u201d, or leave the items empty.")

    def asked(self) -> dict[str, Any]:
        """As fields of a request document."""
        data = self.cleaned_data
        fields = {
            "reason": data["reason"],
            "customer_statement": data["customer_statement"],
            "amount": data["amount"],
            "currency": data["amount"] and self.currency,
            "lines": [{"line": x.line, "quantity": x.quantity} for x in self.chosen_lines()],
            "shipping": data.get("shipping"),
        }
        return {name: value for name, value in fields.items() if value}

    def renew_key(self) -> None:
        """After the old one proved to be used by another request."""
        self.data = {**dict(self.data.items()), "key": str(uuid.uuid4())}
