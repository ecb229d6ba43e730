"""The account's balance: exchange rates, Stripe's own charges, payouts and the report."""

import re
from datetime import datetime
from decimal import Decimal

from sandbox.common.remote import Csv, read_only
from sandbox.stripe import refunds, report
from sandbox.stripe.amounts import check_amount, check_currency
from sandbox.stripe.controls.server import Server
from sandbox.stripe.errors import SandboxError
from sandbox.stripe.records import Transaction


class BalanceControls(Server):
    def set_exchange_rate(self, currency: str, settles_in: str, rate: str) -> None:
        """From now on, one major unit of `currency` moves the balance by `rate` of the other."""
        currency, settles_in = currency.lower(), settles_in.lower()
        check_currency(currency)
        check_currency(settles_in, param="settles_in")
        if currency == settles_in:
            raise SandboxError("Name two different currencies.", param="settles_in")
        if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,12})?", rate) or not Decimal(rate):
            raise SandboxError('Give a rate above zero, such as "1.08".', param="rate")
        with self._store.locked():
            self._store.rates[currency] = settles_in, Decimal(rate)

    def charge_fee(self, amount: int, currency: str = "usd") -> str:
        """A fee that belongs to no payment. Returns the id of its balance transaction."""
        check_amount(amount, currency.lower())
        with self._store.locked():
            return self._store.debit(amount, currency.lower(), category="fee").id

    def pay_out(self, amount: int | None = None, currency: str = "usd") -> str:
        """By default, the whole balance. Returns the id of its balance transaction."""
        currency = currency.lower()
        with self._store.locked():
            available = self._store.balance[currency]
            amount = available if amount is None else amount
            check_amount(amount, currency)
            if amount > available:
                raise SandboxError("The balance is too low.", code="balance_insufficient")
            return self._store.debit(amount, currency, category="payout").id

    def set_available(self, amount: int, currency: str = "usd") -> None:
        """Change the opening funds so that this much is available, and pay refunds that waited."""
        check_currency(currency := currency.lower())
        with self._store.locked():
            self._store.opening[currency] = amount - self._store.balance[currency]
            refunds.pay_waiting(self._store)

    @read_only
    def balance(self) -> dict[str, int]:
        with self._store.locked():
            return dict(self._store.balance)

    @read_only
    def report(self, since: datetime | None = None, until: datetime | None = None) -> Csv:
        """The itemised report as CSV, oldest first. `until` is left out."""
        with self._store.locked():
            chosen = (
                transaction
                for transaction in self._store.timeline(Transaction)
                if (since is None or since.timestamp() <= transaction.created)
                and (until is None or transaction.created < until.timestamp())
            )
            return Csv(report.itemised(self._store, chosen))
