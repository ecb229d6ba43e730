import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models

import core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.NewId("je"),
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                ("kind", models.CharField(max_length=32)),
                ("subject", models.CharField(max_length=200)),
                ("posted_at", models.DateTimeField()),
                ("gateway_reference", models.CharField(blank=True, max_length=200)),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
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
                    "reverses",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reversal",
                        to="ledger.entry",
                    ),
                ),
            ],
            managers=[
                ("all_merchants", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "account",
                    models.CharField(
                        choices=[
                            ("returns", "Returns"),
                            ("shipping", "Shipping"),
                            ("goodwill", "Goodwill"),
                            ("tax", "Tax"),
                            ("duplicate_payments", "Duplicate Payments"),
                            ("store_credit_bonus", "Store Credit Bonus"),
                            ("unallocated_refunds", "Unallocated Refunds"),
                            ("outside_refunds", "Outside Refunds"),
                            ("kept_fees", "Kept Fees"),
                            ("gateway_unsettled", "Gateway Unsettled"),
                            ("store_credit", "Store Credit"),
                            ("manual_payouts", "Manual Payouts"),
                        ],
                        max_length=32,
                    ),
                ),
                ("amount_minor", models.BigIntegerField()),
                ("currency", models.CharField(max_length=3)),
                ("tax_rate", models.CharField(blank=True, max_length=64)),
                ("tax_country", models.CharField(blank=True, max_length=64)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="postings",
                        to="ledger.entry",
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
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["merchant", "posted_at"], name="entry_by_time"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                fields=["connection", "gateway_reference"], name="entry_by_gateway_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("merchant", "key"), name="entry_once"),
        ),
    ]
