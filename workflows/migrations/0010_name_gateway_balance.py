"""Rename a model. Its table keeps its name and rows."""

from django.db import migrations

from core.model_moves import move_models


class Migration(migrations.Migration):
    dependencies = [("workflows", "0009_complete_invoices"), ("refunds", "0008_plain_model_names")]

    operations = [move_models({"workflows.Funds": "workflows.GatewayBalance"})]
