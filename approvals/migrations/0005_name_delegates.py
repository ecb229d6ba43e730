"""Rename two fields. The tables stay as they are."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("approvals", "0004_totals_of_test_money")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveConstraint("cover", "cover_by_another"),
                migrations.RenameField("cover", "stand_in", "delegate"),
                migrations.RenameField("decision", "stood_in_for", "delegators"),
                migrations.AlterField(
                    "cover",
                    "delegate",
                    models.ForeignKey(
                        "core.actor", models.PROTECT, related_name="+", db_column="stand_in_id"
                    ),
                ),
                migrations.AlterField(
                    "decision",
                    "delegators",
                    models.JSONField(default=list, db_column="stood_in_for"),
                ),
                migrations.AddConstraint(
                    "cover",
                    models.CheckConstraint(
                        condition=~models.Q(away=models.F("delegate")), name="cover_by_another"
                    ),
                ),
            ]
        )
    ]
