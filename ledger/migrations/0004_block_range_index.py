from django.db import migrations, models

import ledger.models.indexes


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0004_live_help_desks"),
        ("ledger", "0003_chargeback_breaks"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="settlementrow",
            name="row_by_time",
        ),
        migrations.AddIndex(
            model_name="settlementrow",
            index=ledger.models.indexes.BlockRangeIndex(
                autosummarize=True, fields=["connection", "posted_at"], name="row_by_time"
            ),
        ),
        migrations.AddIndex(
            model_name="settlementrow",
            index=models.Index(fields=["connection"], name="row_by_connection"),
        ),
    ]
