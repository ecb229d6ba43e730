"""Rename two models. Their tables keep their names and rows."""

from django.db import migrations

from core.model_moves import move_models


class Migration(migrations.Migration):
    dependencies = [("refunds", "0007_gateway_doubts")]

    operations = [
        move_models(
            {
                "refunds.Evidence": "refunds.Attachment",
                "refunds.Statement": "refunds.RequestDetails",
            }
        )
    ]
