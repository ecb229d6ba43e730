from connectors.http import fields
from connectors.rest_desk import settings as shared
from core.errors import Invalid


class Settings(shared.DeskSettings):
    title = "Zendesk"
    domain = "zendesk.com"

    subdomain = shared.subdomain_field(domain)
    client_id = fields.word(
        "OAuth client identifier",
        "Of a confidential client, from Admin Center, Apps and integrations, OAuth clients."
        " Replies appear under the name of the admin who made it.",
        required=True,
    )
    client_secret = fields.word(
        "OAuth client secret",
        "Zendesk shows it once, when the client is saved.",
        required=True,
        secret=True,
    )
    tag, verifies_senders, replies = shared.rule_fields()
    order_field, items_field, reason_field = shared.ticket_fields(named_by="numeric id")
    webhook_secret = shared.webhook_secret_field("The webhook's signing secret.")
    base_url = fields.base_url(shared.OTHER_SERVER)
    requests_per_second = fields.pace(3)  # the smallest plan allows 200 a minute

    def check_together(self) -> None:
        if " " in self.tag:
            raise Invalid("A Zendesk tag has no spaces.", field="tag")
