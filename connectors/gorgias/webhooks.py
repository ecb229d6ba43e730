"""Build the HTTP integration that sends Gorgias's webhooks, with a secret in a header."""

from connectors.rest_desk.webhooks import BODY, SECRET_HEADER

TRIGGERS = ("ticket-created", "ticket-updated", "ticket-message-created", "ticket-message-failed")


def integration(url: str, *, secret: str) -> dict[str, object]:
    return {
        "name": "Refunddesk",
        "http": {
            "url": url,
            "method": "POST",
            "request_content_type": "application/json",
            "response_content_type": "application/json",
            "headers": {SECRET_HEADER: secret},
            "form": BODY,
            "triggers": dict.fromkeys(TRIGGERS, True),
        },
    }
