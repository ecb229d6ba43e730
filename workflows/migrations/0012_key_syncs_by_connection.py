from typing import Any

from django.db import migrations
from django.db.models import BigIntegerField
from django.db.models.functions import Cast


def key_by_connection(apps: Any, schema_editor: Any) -> None:
    """Count each standing sync and poll against its connection, whose id is its subject."""
    jobs = apps.get_model("workflows.Job")._base_manager.using(schema_editor.connection.alias)
    jobs.filter(kind__in=["sync", "tickets"]).update(
        fairness_key=Cast("subject", BigIntegerField())
    )


class Migration(migrations.Migration):
    dependencies = [("workflows", "0011_name_job_fields")]

    operations = [migrations.RunPython(key_by_connection, migrations.RunPython.noop)]
