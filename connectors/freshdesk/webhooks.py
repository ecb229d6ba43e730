"""Build the automation rules that send Freshdesk's webhooks, which are not signed."""

from connectors.rest_desk.webhooks import BODY, SECRET_HEADER

ON_CREATION, ON_UPDATE = 1, 4
_AGENT_OR_REQUESTER = 3


def rule(kind: int, url: str, *, tag: str, secret: str) -> dict[str, object]:
    tagged = {"resource_type": "ticket", "field_name": "tag_names", "operator": "and"}
    action = {
        "field_name": "trigger_webhook",
        "request_type": "POST",
        "url": url,
        "content_type": "JSON",
        "content_layout": "advanced",
        "content": BODY,
        "custom_headers": {SECRET_HEADER: secret},
    }
    events = [{"field_name": "ticket_action", "value": "update"}, {"field_name": "reply_sent"}]
    when = {"performer": {"type": _AGENT_OR_REQUESTER}, "events": events}
    return {
        "name": "Refunddesk",
        "active": True,
        "conditions": [
            {
                "name": "condition_set_1",
                "match_type": "all",
                "properties": [{**tagged, "value": [tag]}],
            }
        ],
        "actions": [action],
        **(when if kind == ON_UPDATE else {}),
    }
