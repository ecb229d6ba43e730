from django.db import migrations, models

DONE = models.Q(state__in=["expired", "failed", "refused", "rejected", "verified", "withdrawn"])
BY_AMOUNT = ["proposed_currency", "proposed_minor", "id"]
OF_DONE = {
    "done_by_reason": ["merchant", "asked_reason", "id"],
    "done_by_amount": ["merchant", *BY_AMOUNT],
    "done_by_state_amount": ["merchant", "state", *BY_AMOUNT],
    "done_by_reason_amount": ["merchant", "asked_reason", *BY_AMOUNT],
    "done_by_requester_amount": ["merchant", "requester", *BY_AMOUNT],
}


class Migration(migrations.Migration):
    dependencies = [("refunds", "0011_fill_case_sort_keys")]

    operations = [
        migrations.AddIndex(
            "case", models.Index(fields=["merchant", "verdict", "id"], name="case_by_verdict")
        ),
        *(
            migrations.AddIndex("case", models.Index(fields=fields, condition=DONE, name=name))
            for name, fields in OF_DONE.items()
        ),
    ]
