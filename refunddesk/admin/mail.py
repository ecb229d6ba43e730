"""Mail that an admin waits for, and so hears at once if it fails."""

from django.conf import settings
from limits import RateLimitItemPerMinute

from core import rates
from core.errors import Unavailable
from core.models import Actor
from core.roles import require_admin
from refunddesk.mail import smtp

TEST_RATE = RateLimitItemPerMinute(5)


def send_test(*, by: Actor) -> None:
    require_admin(by)
    if not smtp.is_set_up():
        raise Unavailable(smtp.NOT_SET_UP)
    if rates.seconds_to_wait(TEST_RATE, f"test-mail:{by.pk}"):
        raise Unavailable("Wait a minute before you send another test.")
    smtp.send(
        "A test from Refunddesk", f"Mail from {settings.PUBLIC_URL} reaches you.\n", [by.name]
    )
