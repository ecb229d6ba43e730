from django.db import models

from core.ids import NewId
from core.models import Actor, Connection, Merchant, MerchantRow
from core.money import Money
from ledger.models.indexes import BlockRangeIndex


class Report(MerchantRow):
    """One imported file or pulled span, kept to know which days are covered and to withdraw it."""

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+")
    pulled = models.BooleanField(default=False)
    name = models.CharField(max_length=200)
    layout = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, blank=True)  # of a file's bytes
    checksum = models.CharField(max_length=64)  # of what was read from them
    has_row_ids = models.BooleanField(default=True)
    first_at = models.DateTimeField(null=True)  # what it covers, both ends included
    last_at = models.DateTimeField(null=True)
    rows = models.PositiveBigIntegerField(default=0)
    added = models.PositiveBigIntegerField(default=0)  # rows that no earlier report had
    matched = models.PositiveBigIntegerField(default=0)  # when it was imported
    notes = models.JSONField(default=list)
    created_at = models.DateTimeField()
    created_by = models.ForeignKey(
        Actor, models.PROTECT, null=True, related_name="+", db_index=False
    )
    withdrawn_at = models.DateTimeField(null=True)

    fixed_fields = ("connection", "digest", "first_at", "last_at", "rows", "created_at")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["connection", "digest"],
                condition=models.Q(withdrawn_at=None, pulled=False),
                name="report_once",
            )
        ]


class SettlementRow(MerchantRow):
    """One movement of a gateway's balance as a report shows it, to match with the journal.

    Amounts are negative when money leaves the merchant. One statement inserts a report's rows,
    taking their three keys from the report, so they have no foreign key constraints: PostgreSQL
    would check those one row at a time.
    """

    class Kind(models.TextChoices):
        PAYMENT = "payment"
        REFUND = "refund"
        REFUND_FAILURE = "refund_failure", "Refund failure"
        DISPUTE = "dispute"
        DISPUTE_REVERSAL = "dispute_reversal", "Dispute reversal"
        FEE = "fee"
        CONVERSION = "conversion"
        PAYOUT = "payout"
        OTHER = "other"

    REFUNDS = (Kind.REFUND, Kind.REFUND_FAILURE)
    DISPUTES = (Kind.DISPUTE, Kind.DISPUTE_REVERSAL)
    BOOKED = (*REFUNDS, *DISPUTES, Kind.FEE)
    """The other kinds belong to the merchant's sales books."""

    merchant = models.ForeignKey(
        Merchant, models.PROTECT, related_name="+", db_index=False, db_constraint=False
    )
    connection = models.ForeignKey(
        Connection, models.PROTECT, related_name="+", db_index=False, db_constraint=False
    )
    report = models.ForeignKey(
        Report, models.PROTECT, related_name="+", db_index=False, db_constraint=False
    )
    number = models.PositiveIntegerField()  # in that file; 0 from an API
    identity = models.TextField()  # the gateway's id for the row, or else a digest of it
    kind = models.CharField(max_length=16, choices=Kind)
    reference = models.TextField(blank=True)  # of the refund, dispute or payment
    payment = models.TextField(blank=True)
    occurred_at = models.DateTimeField()
    posted_at = models.DateTimeField()  # later than that only if its own period was locked
    amount_minor = models.BigIntegerField()  # as the customer saw it
    currency = models.CharField(max_length=3)
    settled_minor = models.BigIntegerField()  # before the fee
    settled_currency = models.CharField(max_length=3)
    fee_minor = models.BigIntegerField()  # positive is a cost

    exchange_minor = models.BigIntegerField(null=True)  # the loss on conversion, once booked
    paired_at = models.DateTimeField(null=True)  # when a person gave it its reference
    withdrawn_at = models.DateTimeField(null=True)  # with its report, or restated by a later one

    fixed_fields = (
        *("connection", "report", "identity", "kind", "occurred_at", "posted_at"),
        *("amount_minor", "currency", "settled_minor", "settled_currency", "fee_minor"),
    )

    class Meta:
        constraints = [
            # Also the one index on ids, since such indexes are most of a large import's cost.
            models.UniqueConstraint(
                fields=["reference", "connection", "identity"],
                opclasses=["text_pattern_ops", "int8_ops", "text_pattern_ops"],
                condition=models.Q(withdrawn_at=None),
                name="settlement_row_once",
            )
        ]
        indexes = [
            # A report's rows lie together, in no order of time. Putting each in its place in a
            # B-tree of times would take as long as the rest of the insert.
            BlockRangeIndex(
                fields=["connection", "posted_at"], name="row_by_time", autosummarize=True
            ),
            models.Index(fields=["connection"], name="row_by_connection"),
            models.Index(
                fields=["connection", "id"],
                condition=models.Q(exchange_minor=None)
                & ~models.Q(currency=models.F("settled_currency")),
                name="row_to_value",
            ),
            models.Index(
                fields=["connection"],
                condition=models.Q(kind__in=["dispute", "dispute_reversal"]),
                name="row_of_chargeback",
            ),
        ]

    @classmethod
    def active(cls, connection: Connection) -> models.QuerySet["SettlementRow"]:
        """Return the connection's rows that have not been withdrawn or restated."""
        return cls.all_merchants.filter(connection=connection, withdrawn_at=None)

    @property
    def amount(self) -> Money:
        return Money(self.amount_minor, self.currency)

    @property
    def settled(self) -> Money:
        return Money(self.settled_minor, self.settled_currency)


class ColumnMapping(MerchantRow):
    """A saved way to read a report whose layout we do not know by its headers."""

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    name = models.SlugField(db_index=False)
    columns = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "name"], name="mapping_name")]


class Upload(MerchantRow):
    """A report too large to import within a request. It waits for a worker, then has a result."""

    id = models.CharField(primary_key=True, max_length=32, default=NewId("up"))
    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    options = models.JSONField()
    created_at = models.DateTimeField()
    created_by = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)
    finished_at = models.DateTimeField(null=True)
    report = models.ForeignKey(Report, models.PROTECT, null=True, related_name="+", db_index=False)
    error = models.TextField(blank=True)


class UploadPart(MerchantRow):
    """A piece of an upload's bytes, stored until a worker on any machine has read it."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    data = models.BinaryField()
