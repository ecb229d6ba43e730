from connectors.http import fields


class Settings(fields.ConnectorSettings):
    title = "PayPal"

    client_id = fields.word(
        "Client ID",
        "Of a REST app, under Apps & Credentials at developer.paypal.com. The app needs the"
        " features Customer disputes and Transaction search.",
        pattern=r"[A-Za-z0-9_-]{1,255}",
        required=True,
    )
    client_secret = fields.word("Secret key", "The same app's secret.", required=True, secret=True)
    environment = fields.choice(
        "Environment",
        "live or sandbox: where the app was made. It is sandbox unless you set it.",
        choices=("live", "sandbox"),
        default="sandbox",
    )
    webhook_id = fields.word(
        "Webhook ID",
        "Without it, refunds made at PayPal are noticed up to three hours late.",
        pattern=r"[A-Za-z0-9]{1,50}",
    )
    base_url = fields.base_url(
        "another PayPal-compatible server, such as refunddesk sandbox paypal"
    )
    requests_per_second = fields.pace(10)  # PayPal publishes no limit

    @property
    def live(self) -> bool:
        return self.environment == "live"

    @property
    def api_url(self) -> str:
        return self.base_url or f"https://api-m.{'' if self.live else 'sandbox.'}paypal.com"
