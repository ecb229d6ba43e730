from connectors.http import fields
from connectors.rest_desk import settings as shared
from connectors.rest_desk.webhooks import SECRET_HEADER


class Settings(shared.DeskSettings):
    title = "Gorgias"
    domain = "gorgias.com"

    subdomain = shared.subdomain_field(domain)
    email = fields.word(
        "Username",
        "The email address shown under Settings, REST API. Replies appear under its name.",
        pattern=r"[^@\s:]{1,64}@[^@\s:]{1,255}",
        required=True,
    )
    api_key = fields.word("API key", "An admin's, from the same page.", required=True, secret=True)
    tag, verifies_senders, replies = shared.rule_fields()
    order_field, items_field, reason_field = shared.ticket_fields(named_by="numeric id")
    webhook_secret = shared.webhook_secret_field(
        f"What the HTTP integration sends in the header {SECRET_HEADER}."
    )
    base_url = fields.base_url(shared.OTHER_SERVER)
    requests_per_second = fields.pace(2)  # a key is allowed 40 in 20 seconds
