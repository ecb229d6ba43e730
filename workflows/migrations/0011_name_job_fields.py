"""Rename two fields of a job, and stop listing its kinds. The table stays as it is."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("workflows", "0010_name_gateway_balance")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveIndex("job", "job_in_line"),
                migrations.RenameField("job", "lane", "queue"),
                migrations.RenameField("job", "party", "fairness_key"),
                migrations.AlterField("job", "kind", models.CharField(max_length=16)),
                migrations.AlterField(
                    "job", "queue", models.CharField(max_length=16, db_column="lane")
                ),
                migrations.AlterField(
                    "job", "fairness_key", models.BigIntegerField(db_column="party")
                ),
                migrations.AddIndex(
                    "job",
                    models.Index(fields=["fairness_key", "queue", "due_at"], name="job_in_line"),
                ),
            ]
        )
    ]
