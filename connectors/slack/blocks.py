"""Write a notice as Slack's blocks. No text in it can become a mention or a link."""

import html
import json
import re

from connectors.team_chat import Notice

MAX_LINES = 8
LINE_CHARACTERS = 300
"""Once escaped. With the title, all lines fit in a section's 3,000."""


def escaped(text: str) -> str:
    whole = html.escape(" ".join(text.split()), quote=False)
    if len(whole) <= LINE_CHARACTERS:
        return whole
    return re.sub(r"&[a-z]*$", "", whole[: LINE_CHARACTERS - 1]) + "…"


def fields(notice: Notice, *, user: str, marker: str = "") -> dict[str, str]:
    """Build a message's fields. `user` is the owner's id in Slack, if they have one."""
    lines = notice.lines
    if len(lines) > MAX_LINES:
        lines = (*lines[: MAX_LINES - 1], f"And {len(lines) - MAX_LINES + 1} more.")
    title = escaped(notice.title)
    owner = f"<@{user}>" if user else escaped(notice.owner)
    link = f"<{html.escape(notice.link, quote=False)}|Open in Refunddesk>"
    main = _section("\n".join([f"*{title}*", *map(escaped, lines)]))
    blocks = [
        main | {"block_id": marker} if marker else main,
        _section(f"{link} · For {owner}" if owner else link),
    ]
    # `text` is what a notification shows. Without `parse`, an update would make links in it.
    return {"text": title, "blocks": json.dumps(blocks), "parse": "none"}


def _section(text: str) -> dict[str, object]:
    # Unless it is verbatim, Slack turns a bare @channel or address into a mention or a link.
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, "verbatim": True}}
