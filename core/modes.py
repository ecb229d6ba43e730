"""Choose whether a report shows live money, test money or both."""

from typing import TypeVar

from django.db import models
from django.db.models import Q, QuerySet

from core.errors import Invalid

M = TypeVar("M", bound=models.Model)


class Mode(models.TextChoices):
    LIVE = "live", "Live money"
    TEST = "test", "Test money"
    ALL = "all", "Live and test money"

    @classmethod
    def of(cls, live: bool) -> "Mode":
        return cls.LIVE if live else cls.TEST

    @classmethod
    def parse(cls, text: str | None) -> "Mode | None":
        """Read a caller's choice. None leaves it to the merchant's gateways."""
        if text and text not in cls.values:
            raise Invalid(f"Choose one of {', '.join(cls.values)}.", field="mode")
        return cls(text) if text else None

    def shows(self, live: bool) -> bool:
        return self in (Mode.ALL, Mode.of(live))

    def select(self, rows: QuerySet[M], test: Q | None = None) -> QuerySet[M]:
        """Keep the rows of this mode. `test` tells test rows, if they have no `live` column."""
        if self == Mode.ALL:
            return rows
        test = test or Q(live=False)
        return rows.filter(test) if self == Mode.TEST else rows.exclude(test)
