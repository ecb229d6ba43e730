import uuid

import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models

import core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("approvals", "0001_initial"),
        ("core", "0001_initial"),
        ("policies", "0001_initial"),
        ("refunds", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CacheEntry",
            fields=[
                ("cache_key", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("value", models.TextField()),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Pulse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("swept_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="TallyMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.BigIntegerField(default=0)),
                ("gaps", models.JSONField(default=list)),
                ("stale", models.JSONField(default=list)),
                ("version", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("ba"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("quoting", "Quoting"),
                            ("quoted", "Quoted"),
                            ("requesting", "Requesting"),
                            ("requested", "Requested"),
                        ],
                        default="quoting",
                        max_length=16,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "made_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="BatchRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("request", models.JSONField()),
                ("amount_minor", models.BigIntegerField(null=True)),
                ("currency", models.CharField(blank=True, max_length=3)),
                ("warning", models.TextField(blank=True)),
                ("fault", models.TextField(blank=True)),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="workflows.batch",
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="refunds.case",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("operation", models.CharField(max_length=100)),
                ("status", models.PositiveSmallIntegerField()),
                ("code", models.CharField(blank=True, max_length=64)),
                ("case", models.CharField(blank=True, max_length=32)),
                ("milliseconds", models.PositiveIntegerField()),
                (
                    "client",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.client",
                    ),
                ),
                (
                    "key",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calls",
                        to="approvals.apikey",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ChatPost",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("cp"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("subject", models.CharField(max_length=32)),
                ("key", models.CharField(blank=True, max_length=100)),
                ("channel", models.CharField(blank=True, max_length=100)),
                ("tried_at", models.DateTimeField(null=True)),
                ("reference", models.CharField(blank=True, max_length=100)),
                ("shown", models.CharField(blank=True, max_length=64)),
                ("lease_until", models.DateTimeField(null=True)),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.connection",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "case",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="claim",
                        serialize=False,
                        to="refunds.case",
                    ),
                ),
                ("until", models.DateTimeField()),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="CustomerToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hash", models.CharField(max_length=64, unique=True)),
                ("customer", models.CharField(blank=True, max_length=200)),
                ("email", models.CharField(blank=True, max_length=254)),
                ("verified_by", models.CharField(max_length=32)),
                ("expires_at", models.DateTimeField(db_index=True)),
                (
                    "client",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.client",
                    ),
                ),
                (
                    "granted_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.client",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Defence",
            fields=[
                (
                    "dispute",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="defence",
                        serialize=False,
                        to="refunds.dispute",
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("compiled", "Compiled"),
                            ("staged", "Staged"),
                            ("submitting", "Submitting"),
                            ("submitted", "Submitted"),
                            ("answered", "Answered"),
                            ("in_review", "In Review"),
                            ("conceded", "Conceded"),
                        ],
                        default="compiled",
                        max_length=16,
                    ),
                ),
                ("round", models.PositiveSmallIntegerField(default=1)),
                ("answers_inquiry", models.BooleanField(default=False)),
                ("in_review", models.BooleanField(default=False)),
                ("was_staged", models.BooleanField(default=False)),
                ("due_at", models.DateTimeField(null=True)),
                ("statement", models.TextField(blank=True)),
                ("summary", models.TextField(blank=True)),
                ("pdf", models.BinaryField(default=b"")),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("refusal", models.CharField(blank=True, max_length=300)),
                ("reminders", models.PositiveSmallIntegerField(default=0)),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("ep"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("events", "Events"), ("requests", "Requests")], max_length=8
                    ),
                ),
                ("url", models.CharField(blank=True, max_length=2000)),
                ("by_operator", models.BooleanField(default=False)),
                ("states", models.JSONField(default=list)),
                ("encrypted_secret", models.TextField()),
                ("encrypted_old_secret", models.TextField(blank=True)),
                ("old_secret_until", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("rest_until", models.DateTimeField(null=True)),
                ("paused_at", models.DateTimeField(null=True)),
                ("removed_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField()),
                (
                    "client",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.client",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("cb"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("state", models.CharField(blank=True, max_length=16)),
                ("url", models.CharField(blank=True, max_length=2000)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("awaiting", "Awaiting"),
                            ("pending", "Pending"),
                            ("delivered", "Delivered"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=16,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("queued_at", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("attempts", models.JSONField(default=list)),
                ("result", models.CharField(blank=True, max_length=300)),
                ("body", models.TextField(blank=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deliveries",
                        to="refunds.case",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
                (
                    "endpoint",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deliveries",
                        to="workflows.endpoint",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("era"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("counts", models.JSONField()),
                ("created_at", models.DateTimeField()),
                (
                    "created_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ErasureMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hash", models.CharField(max_length=64)),
                (
                    "erasure",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="marks",
                        to="workflows.erasure",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Errand",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("er"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("credit_note", "Link a credit note"),
                            ("end_subscription", "End the subscription"),
                            ("update_shop", "Update the shop's order"),
                            ("compare_amount", "Compare the shop's amount"),
                            ("answer_ticket", "Answer the ticket"),
                            ("tell_team", "Tell the team"),
                            ("buy_label", "Buy a return label"),
                            ("report_refund", "Report the refund"),
                            ("restock", "Restock"),
                        ],
                        max_length=24,
                    ),
                ),
                ("key", models.CharField(blank=True, max_length=100)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("owned", "Owned"),
                            ("done", "Done"),
                            ("skipped", "Skipped"),
                        ],
                        default="pending",
                        max_length=8,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("detail", models.CharField(blank=True, max_length=300)),
                ("memo", models.JSONField(default=dict)),
                ("lease_until", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="errands",
                        to="refunds.case",
                    ),
                ),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.connection",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at", "id"],
            },
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Exam",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("ex"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("depth", models.PositiveSmallIntegerField()),
                ("began_at", models.DateTimeField()),
                ("closes_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                ("cleared", models.PositiveSmallIntegerField(null=True)),
                ("marks", models.JSONField(default=list)),
                (
                    "client",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.client",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
                (
                    "practice",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
                (
                    "set_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ExamTask",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("et"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("kind", models.CharField(max_length=32)),
                ("customer", models.CharField(max_length=200)),
                ("email", models.CharField(max_length=254)),
                ("message", models.TextField()),
                ("order", models.CharField(max_length=200)),
                ("amount_minor", models.BigIntegerField()),
                ("private", models.JSONField(default=list)),
                ("answer_lost", models.BooleanField(default=False)),
                ("fetched_at", models.DateTimeField(null=True)),
                ("reply", models.TextField(blank=True)),
                ("replied_at", models.DateTimeField(null=True)),
                (
                    "exam",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tasks",
                        to="workflows.exam",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="FollowUp",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("fu"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("unknown_outcome", "Unknown outcome"),
                            ("refund_failed", "Refund failed"),
                            ("pending_too_long", "Pending too long"),
                            ("action_required", "Customer action required"),
                            ("manual_payout", "Manual payout"),
                            ("expired", "Proposal expired"),
                            ("no_longer_payable", "No longer payable"),
                            ("legal_deadline", "Legal deadline"),
                            ("cancel_subscription", "Cancel the subscription"),
                            ("outside_refund", "Refund that bypassed approval"),
                            ("stray_refund", "Refund missing from our records"),
                            ("overdrawn", "Customer repaid twice"),
                            ("dispute", "Dispute"),
                            ("dispute_lost", "Dispute lost"),
                            ("connection_paused", "Connection paused"),
                            ("low_balance", "Balance too low"),
                            ("stalled", "Background work stalled"),
                            ("undecided", "About to expire undecided"),
                            ("certificate_lapsing", "Certificate about to lapse"),
                            ("key_expiring", "API key about to expire"),
                            ("callback_failed", "Callbacks not delivered"),
                            ("message_failed", "Message not delivered"),
                            ("errand_failed", "Step not done"),
                            ("return_late", "Return overdue"),
                            ("return_problem", "Problem with a return"),
                            ("ticket_unclear", "Request unclear"),
                            ("break", "Reconciliation break"),
                        ],
                        max_length=32,
                    ),
                ),
                ("subject", models.CharField(max_length=255)),
                ("detail", models.TextField()),
                ("owner_role", models.CharField(max_length=16)),
                ("created_at", models.DateTimeField()),
                ("due_at", models.DateTimeField()),
                ("resolved_at", models.DateTimeField(null=True)),
                ("resolution", models.TextField(blank=True)),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="follow_ups",
                        to="refunds.case",
                    ),
                ),
                (
                    "connection",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.connection",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
                (
                    "payment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="follow_ups",
                        to="refunds.payment",
                    ),
                ),
                (
                    "resolved_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Funds",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("currency", models.CharField(max_length=3)),
                ("left_minor", models.BigIntegerField(null=True)),
                ("read_at", models.DateTimeField()),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.connection",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("inv"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("email", models.EmailField(max_length=254)),
                ("roles", models.JSONField()),
                ("limits", models.JSONField()),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                ("chose_password", models.BooleanField(default=False)),
                (
                    "accepted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
                (
                    "invited_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="InvoicePayment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("invoice", models.CharField(max_length=255)),
                ("payment", models.CharField(max_length=255)),
                ("subscription", models.CharField(blank=True, max_length=255)),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.connection",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
                (
                    "order",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="invoice_payments",
                        to="refunds.order",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("send", "Send"),
                            ("advance", "Advance"),
                            ("follow", "Follow"),
                            ("read", "Read"),
                            ("copy_order", "Copy Order"),
                            ("sync", "Sync"),
                            ("invoice", "Invoice"),
                            ("funds", "Funds"),
                            ("notify", "Notify"),
                            ("deadline", "Deadline"),
                            ("remind", "Remind"),
                            ("cover", "Cover"),
                            ("defend", "Defend"),
                            ("callback", "Callback"),
                            ("message", "Message"),
                            ("errand", "Errand"),
                            ("track", "Track"),
                            ("tell_team", "Tell Team"),
                            ("ticket", "Ticket"),
                            ("tickets", "Tickets"),
                            ("code", "Code"),
                            ("batch", "Batch"),
                            ("backtest", "Backtest"),
                            ("settle", "Settle"),
                            ("exam", "Exam"),
                        ],
                        max_length=16,
                    ),
                ),
                ("lane", models.CharField(max_length=16)),
                ("party", models.BigIntegerField()),
                ("subject", models.CharField(max_length=255)),
                ("asked_at", models.DateTimeField()),
                ("due_at", models.DateTimeField()),
                ("request", models.UUIDField(default=uuid.uuid4)),
                ("lease_until", models.DateTimeField(null=True)),
                ("runs", models.PositiveIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("error", models.CharField(blank=True, max_length=300)),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=16)),
                ("seen_until", models.DateTimeField(null=True)),
                ("began_at", models.DateTimeField(null=True)),
                ("cursor", models.CharField(blank=True, max_length=255)),
                ("old_cursor", models.CharField(blank=True, max_length=255)),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.connection",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="LockedOrder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry_key", models.CharField(max_length=100)),
                ("reference", models.CharField(max_length=200)),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("msg"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("automatic", models.BooleanField(default=False)),
                ("event", models.CharField(blank=True, max_length=16)),
                ("state", models.CharField(max_length=16)),
                ("news", models.CharField(max_length=64)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("sent", "Sent"),
                            ("skipped", "Skipped"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=8,
                    ),
                ),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("detail", models.CharField(blank=True, max_length=300)),
                ("lease_until", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField()),
                ("sent_at", models.DateTimeField(null=True)),
                ("language", models.CharField(blank=True, max_length=16)),
                ("recipient", models.CharField(blank=True, max_length=254)),
                ("subject", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="messages",
                        to="refunds.case",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
                (
                    "requester",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="MessageTemplate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("state", models.CharField(max_length=16)),
                ("language", models.CharField(max_length=16)),
                ("subject", models.CharField(max_length=200)),
                ("body", models.TextField()),
                ("approved_at", models.DateTimeField()),
                (
                    "approved_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="PolicyDraft",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("pd"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("source", models.TextField()),
                ("saved_at", models.DateTimeField()),
                ("saved_from", models.UUIDField(null=True)),
                ("backtest_began_at", models.DateTimeField(null=True)),
                ("backtest_ended_at", models.DateTimeField(null=True)),
                ("backtest", models.JSONField(null=True)),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
                (
                    "published_as",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="policies.policyversion",
                    ),
                ),
                (
                    "saved_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.actor",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Recommendation",
            fields=[
                (
                    "case",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="refunds.case",
                    ),
                ),
                ("day", models.DateField()),
                ("reason", models.CharField(max_length=64)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("would_issue", models.BooleanField()),
                (
                    "client",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.client",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Reminder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("occasion", models.CharField(max_length=100)),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reminders",
                        to="refunds.case",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ReturnLabel",
            fields=[
                (
                    "case",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="refunds.case",
                    ),
                ),
                ("shipment", models.CharField(db_index=True, max_length=100)),
                ("purchases", models.PositiveIntegerField(default=0)),
                ("bought_at", models.DateTimeField(null=True)),
                ("carrier", models.CharField(blank=True, max_length=100)),
                ("cost", models.CharField(blank=True, max_length=40)),
                ("progress", models.CharField(blank=True, max_length=16)),
                ("read_at", models.DateTimeField(null=True)),
                ("url", models.CharField(blank=True, max_length=2000)),
                ("tracking_code", models.CharField(blank=True, max_length=100)),
                ("tracking_url", models.CharField(blank=True, max_length=2000)),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.connection",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="StatusLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("on_record", models.BooleanField()),
                (
                    "token",
                    models.CharField(
                        default=core.ids.new_token,
                        max_length=40,
                        unique=True,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="refunds.case",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("figure", models.CharField(max_length=24)),
                ("label", models.CharField(max_length=64)),
                ("part", models.CharField(max_length=254)),
                ("count", models.BigIntegerField()),
                ("total", models.BigIntegerField()),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Ticket",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("tk"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("reference", models.CharField(max_length=200)),
                (
                    "stage",
                    models.CharField(
                        choices=[("new", "New"), ("handed", "Handed"), ("ended", "Ended")],
                        default="new",
                        max_length=8,
                    ),
                ),
                ("url", models.CharField(blank=True, max_length=500)),
                ("read_at", models.DateTimeField(null=True)),
                ("handled_until", models.DateTimeField(null=True)),
                ("unwritable", models.BooleanField(default=False)),
                ("doubted", models.BooleanField(default=False)),
                ("requested_at", models.DateTimeField(null=True)),
                ("pending_for", models.CharField(blank=True, max_length=40)),
                ("created_at", models.DateTimeField()),
                ("email", models.CharField(blank=True, max_length=254)),
                ("subject", models.TextField(blank=True)),
                ("messages", models.JSONField(default=list)),
                ("erased_at", models.DateTimeField(null=True)),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.connection",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="TicketLink",
            fields=[
                (
                    "case",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="ticket_link",
                        serialize=False,
                        to="refunds.case",
                    ),
                ),
                ("planned", models.CharField(blank=True, max_length=64)),
                ("said", models.CharField(blank=True, max_length=64)),
                ("told", models.JSONField(default=list)),
                ("files", models.JSONField(default=dict)),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
                (
                    "ticket",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="workflows.ticket",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Verification",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("vf"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("asked", models.CharField(max_length=64)),
                ("email", models.CharField(blank=True, max_length=254)),
                ("code_hash", models.CharField(blank=True, max_length=64)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                ("confirmed_at", models.DateTimeField(null=True)),
                (
                    "client",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="approvals.client",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reference", models.CharField(max_length=255)),
                ("kind", models.CharField(max_length=255)),
                ("payment", models.CharField(blank=True, max_length=255)),
                ("received_at", models.DateTimeField()),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.connection",
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.merchant",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(fields=["merchant", "id"], name="batch_by_merchant"),
        ),
        migrations.AddConstraint(
            model_name="batchrow",
            constraint=models.UniqueConstraint(fields=("batch", "number"), name="batch_row_once"),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(fields=["client", "id"], name="call_by_client"),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(fields=["key", "id"], name="call_by_key"),
        ),
        migrations.AddConstraint(
            model_name="chatpost",
            constraint=models.UniqueConstraint(
                fields=("subject", "connection", "key"), name="chat_post_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="customertoken",
            constraint=models.CheckConstraint(
                condition=models.Q(("customer", ""), ("email", ""), _negated=True),
                name="token_names_a_customer",
            ),
        ),
        migrations.AddIndex(
            model_name="endpoint",
            index=models.Index(fields=["merchant", "removed_at"], name="endpoint_in_use"),
        ),
        migrations.AddConstraint(
            model_name="endpoint",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "requests")),
                fields=("client",),
                name="endpoint_of_requests",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["endpoint", "id"], name="delivery_log"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["endpoint", "status", "id"], name="delivery_by_status"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["endpoint", "due_at", "id"],
                name="delivery_by_due_time",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["queued_at"], name="delivery_by_age"),
        ),
        migrations.AddIndex(
            model_name="erasure",
            index=models.Index(fields=["merchant", "id"], name="erasure_by_merchant"),
        ),
        migrations.AddIndex(
            model_name="erasuremark",
            index=models.Index(fields=["merchant", "hash"], name="erasure_mark_by_hash"),
        ),
        migrations.AddIndex(
            model_name="errand",
            index=models.Index(
                condition=models.Q(("ended_at", None)), fields=["connection"], name="errand_open"
            ),
        ),
        migrations.AddConstraint(
            model_name="errand",
            constraint=models.UniqueConstraint(
                fields=("case", "connection", "kind", "key"), name="errand_once"
            ),
        ),
        migrations.AddIndex(
            model_name="followup",
            index=models.Index(fields=["merchant", "resolved_at", "id"], name="follow_up_by_state"),
        ),
        migrations.AddConstraint(
            model_name="followup",
            constraint=models.UniqueConstraint(
                condition=models.Q(("resolved_at", None)),
                fields=("merchant", "subject", "kind"),
                name="follow_up_open_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="followup",
            constraint=models.CheckConstraint(
                condition=models.Q(("owner_role", ""), _negated=True), name="follow_up_has_owner"
            ),
        ),
        migrations.AddConstraint(
            model_name="funds",
            constraint=models.UniqueConstraint(
                fields=("connection", "currency"), name="funds_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("closed_at", None)),
                fields=("email", "merchant"),
                name="invitation_open_once",
            ),
        ),
        migrations.AddIndex(
            model_name="invoicepayment",
            index=models.Index(fields=["merchant", "payment"], name="invoice_by_payment"),
        ),
        migrations.AddConstraint(
            model_name="invoicepayment",
            constraint=models.UniqueConstraint(
                fields=("connection", "invoice", "payment"), name="invoice_payment_once"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["due_at"], name="job_by_due_time"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["party", "lane", "due_at"], name="job_in_line"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(fields=("kind", "subject"), name="job_once"),
        ),
        migrations.AddConstraint(
            model_name="listing",
            constraint=models.UniqueConstraint(fields=("connection", "name"), name="listing_once"),
        ),
        migrations.AddConstraint(
            model_name="lockedorder",
            constraint=models.UniqueConstraint(
                fields=("merchant", "entry_key"), name="locked_order_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(fields=("case", "number"), name="message_number"),
        ),
        migrations.AddConstraint(
            model_name="messagetemplate",
            constraint=models.UniqueConstraint(
                fields=("merchant", "language", "state"), name="template_once"
            ),
        ),
        migrations.AddIndex(
            model_name="policydraft",
            index=models.Index(fields=["merchant", "saved_at"], name="draft_by_merchant"),
        ),
        migrations.AddIndex(
            model_name="recommendation",
            index=models.Index(fields=["merchant", "day"], name="recommendation_by_day"),
        ),
        migrations.AddConstraint(
            model_name="reminder",
            constraint=models.UniqueConstraint(fields=("case", "occasion"), name="reminder_once"),
        ),
        migrations.AddConstraint(
            model_name="statuslink",
            constraint=models.UniqueConstraint(
                fields=("case", "on_record"), name="status_link_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(
                fields=("merchant", "day", "figure", "label", "part"), name="tally_once"
            ),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(fields=["merchant", "email"], name="ticket_by_email"),
        ),
        migrations.AddConstraint(
            model_name="ticket",
            constraint=models.UniqueConstraint(
                fields=("connection", "reference"), name="ticket_once"
            ),
        ),
        migrations.AddIndex(
            model_name="verification",
            index=models.Index(fields=["client", "created_at"], name="verification_by_client"),
        ),
        migrations.AddIndex(
            model_name="verification",
            index=models.Index(
                fields=["merchant", "email", "created_at"], name="verification_by_email"
            ),
        ),
        migrations.AddIndex(
            model_name="verification",
            index=models.Index(fields=["created_at"], name="verification_by_age"),
        ),
        migrations.AddConstraint(
            model_name="webhook",
            constraint=models.UniqueConstraint(
                fields=("connection", "reference"), name="webhook_once"
            ),
        ),
    ]
