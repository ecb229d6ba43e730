"""Map our accounts to the merchant's own account codes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from core.models import Merchant
from ledger.models import Account, AccountCode, Period

Key = tuple[str, str]
"""An account, and the tax rate or connection that a code is limited to, or ""."""


@dataclass(frozen=True)
class Chart:
    codes: Mapping[Key, str]

    @classmethod
    def current(cls, merchant: Merchant) -> Self:
        rows = AccountCode.of(merchant).values_list("account", "qualifier", "code")
        return cls({(account, qualifier): code for account, qualifier, code in rows})

    @classmethod
    def of(cls, merchant: Merchant, period: Period | None) -> Self:
        """Return the chart as it was frozen with a locked period, or the current one for None."""
        if period is None:
            return cls.current(merchant)
        return cls({(account, qualifier): code for account, qualifier, code in period.codes})

    def frozen(self) -> list[list[str]]:
        return sorted([*key, code] for key, code in self.codes.items())

    def code(
        self, account: str, *, connection: str = "", tax_rate: str = "", tax_country: str = ""
    ) -> str:
        """Return the most specific code that applies, or else our own name for the account."""
        if account == Account.TAX:
            qualifiers = [tax_qualifier(tax_rate, tax_country), tax_rate, ""]
        else:
            qualifiers = [connection, ""]
        return next((c for q in qualifiers if (c := self.codes.get((account, q)))), account)


def tax_qualifier(rate: str, country: str) -> str:
    return f"{country} {rate}".strip()
