"""Rename three fields and two reverse relations. The tables stay as they are."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("refunds", "0008_plain_model_names")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("assessment", "room", "remaining_limit"),
                migrations.RenameField("proposal", "footing", "preconditions"),
                migrations.RenameField("proposal", "working", "breakdown"),
                migrations.AlterField(
                    "assessment", "remaining_limit", models.JSONField(null=True, db_column="room")
                ),
                migrations.AlterField(
                    "proposal", "preconditions", models.JSONField(db_column="footing")
                ),
                migrations.AlterField(
                    "proposal", "breakdown", models.JSONField(db_column="working")
                ),
                migrations.AlterField(
                    "attachment",
                    "case",
                    models.ForeignKey("refunds.case", models.PROTECT, related_name="attachments"),
                ),
                migrations.AlterField(
                    "requestdetails",
                    "case",
                    models.OneToOneField(
                        "refunds.case",
                        models.PROTECT,
                        primary_key=True,
                        serialize=False,
                        related_name="details",
                    ),
                ),
            ]
        )
    ]
