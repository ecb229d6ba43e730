from typing import Any

from django.db import migrations
from django.db.models import BigIntegerField
from django.db.models.functions import Cast, Substr


def key_by_connection(apps: Any, schema_editor: Any) -> None:
    """Count each standing sync, poll and pull against the connection that its subject names."""
    jobs = apps.get_model("workflows.Job")._base_manager.using(schema_editor.connection.alias)
    jobs.filter(kind__in=["sync", "tickets"]).update(
        fairness_key=Cast("subject", BigIntegerField())
    )
    jobs.filter(kind="settle", subject__startswith="pull:").update(
        fairness_key=Cast(Substr("subject", len("pull:") + 1), BigIntegerField())
    )


class Migration(migrations.Migration):
    dependencies = [("workflows", "0011_name_job_fields")]

    operations = [migrations.RunPython(key_by_connection, migrations.RunPython.noop)]
