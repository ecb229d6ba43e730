"""Lets a form choose units of an order's lines."""

from collections.abc import Container

from django import forms

from policies.facts import AskedLine, Line
from policies.sales import units_left
from refunds.context import RefundContext

MAX_LINES = 500
"""Offered in one form. Django takes no more than 1,000 fields in a request."""


class LinesForm(forms.Form):
    """Asks for a number of units of each line of an order, if there is one.

    A field is named after its line's id, so an order that changes meanwhile cannot shift them.
    """

    def offer_lines(
        self, context: RefundContext, *, first: Container[str] = (), limit: int = MAX_LINES
    ) -> None:
        sale = context.sale
        ranked = sorted(sale.lines if sale else (), key=lambda line: line.id not in first)
        self.lines, self.more_lines = ranked[:limit], len(ranked[limit:])
        self.order_status = sale.status if sale else None
        self._left = units_left(sale, context.used_up()) if sale else {}
        for line in self.lines:
            self.fields[f"units:{line.id}"] = forms.IntegerField(
                label=line.title or line.sku or line.id,
                min_value=0,
                max_value=line.quantity,
                required=False,
                widget=forms.NumberInput({"placeholder": "0", "id": f"units-{len(self.fields)}"}),
            )
        if sale and sale.shipping.amount_minor:
            self.fields["shipping"] = forms.BooleanField(label="Shipping", required=False)

    def offer_ways(self, *ways: str, required: str) -> None:
        """Add the field `what`: one of these ways, or "items" if there are lines."""
        choices = [(way, way) for way in (*ways, *(["items"] if self.lines else []))]
        self.fields["what"] = forms.ChoiceField(
            choices=choices, error_messages={"required": required}
        )

    def line_fields(self) -> list[tuple[Line, int, forms.BoundField]]:
        return [(line, self._left[line.id], self[f"units:{line.id}"]) for line in self.lines]

    def chosen_lines(self) -> list[AskedLine]:
        units = ((line, self.cleaned_data.get(f"units:{line.id}")) for line in self.lines)
        return [AskedLine(line=line.id, quantity=count) for line, count in units if count]

    def names_items(self) -> bool:
        return bool(self.chosen_lines() or self.cleaned_data.get("shipping"))
