from connectors.http import fields
from core.errors import Invalid


class Settings(fields.ConnectorSettings):
    title = "Square"

    access_token = fields.word(
        "Access token",
        "Your application's personal access token, from developer.squareup.com. With an"
        " application ID and secret, give an OAuth refresh token here instead.",
        required=True,
        secret=True,
    )
    environment = fields.choice(
        "Environment",
        "production or sandbox: where the token is from. It is sandbox unless you set it.",
        choices=("production", "sandbox"),
        default="sandbox",
    )
    application_id = fields.word(
        "Application ID",
        "Only for OAuth, which can be limited to PAYMENTS_READ, PAYMENTS_WRITE,"
        " MERCHANT_PROFILE_READ, DISPUTES_READ and DISPUTES_WRITE.",
    )
    application_secret = fields.word(
        "Application secret",
        "Only for OAuth. Access tokens are then renewed with the refresh token.",
        secret=True,
    )
    webhook_secret = fields.word(
        "Webhook signature key", "Without it, refunds are followed by polling.", secret=True
    )
    webhook_url = fields.word(
        "Webhook address",
        "Exactly as Square has it, since the signature covers it.",
        pattern=r"https?://[!-~]{1,2000}",
    )
    base_url = fields.base_url(
        "another Square-compatible server, such as refunddesk sandbox square"
    )
    requests_per_second = fields.pace(10)  # Square publishes no limit

    def check_together(self) -> None:
        if bool(self.application_id) != bool(self.application_secret):
            missing = "application_secret" if self.application_id else "application_id"
            raise Invalid("OAuth needs both the application's ID and its secret.", field=missing)
        if self.webhook_secret and not self.webhook_url:
            raise Invalid(
                "Give the address that Square posts to, which it signs.", field="webhook_url"
            )

    @property
    def live(self) -> bool:
        return self.environment == "production"

    @property
    def api_url(self) -> str:
        return self.base_url or f"https://connect.squareup{'' if self.live else 'sandbox'}.com"
