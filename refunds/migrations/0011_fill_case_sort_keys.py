"""Fill each case's sort keys. Every batch commits, and a run that was cut short goes on."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery, Value
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce

BATCH = 5000


def fill_keys(apps: Any, schema_editor: Any) -> None:
    cases = apps.get_model("refunds", "Case")._base_manager.using(schema_editor.connection.alias)
    proposal = apps.get_model("refunds", "Proposal")._base_manager.filter(pk=OuterRef("proposal"))
    ids, last = cases.order_by("pk").values_list("pk", flat=True), ""
    while batch := list(ids.filter(pk__gt=last)[:BATCH]):
        last = batch[-1]
        cases.filter(pk__range=(batch[0], last), asked_reason="").update(
            asked_reason=KT("asked__reason"),
            proposed_minor=Subquery(proposal.values("amount_minor")),
            proposed_currency=Coalesce(Subquery(proposal.values("currency")), Value("")),
        )


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("refunds", "0010_case_sort_keys")]

    operations = [migrations.RunPython(fill_keys, migrations.RunPython.noop)]
