"""Invitations, from both ends."""

from datetime import timedelta

from approvals.people import add_person
from core.models import AuditEvent, User
from core.roles import roles_of
from refunddesk.admin.models import Invitation
from tests.shop import PASSWORD, Shop
from tests.web.accounts.people import invite, link_in, sign_in
from tests.web.desk.visitor import Visitor


def test_an_invitation_gives_its_roles_and_limit_once(shop, admin, mailoutbox):
    case = shop.hold(shop.sell())
    _, link = invite(admin, "New@Example.com", limits="50 USD, 5000 jpy")
    assert (mailoutbox[-1].to, link_in(mailoutbox[-1].body)) == (["new@example.com"], link)
    stored = [*Invitation.all_merchants.values(), *AuditEvent.all_merchants.values()]
    assert link.split("/")[2] not in str(stored)
    assert link_in(admin.open("/settings/people/").html) is None
    assert "already invited" in invite(admin, "new@example.com")[0].text
    assert "already work here" in invite(admin, shop.reviewer.actor.name)[0].text

    form, late = Visitor().open(link), Visitor().open(link)
    assert "too common" in form.press("Accept", password="password").text
    assert not User.objects.filter(email="new@example.com").exists()
    queue = form.press("Accept", password=PASSWORD)

    assert "over your limit of 50.00 USD" in queue.visitor.review(case).text
    assert late.press("Accept", password="another long phrase").status == 403
    assert sign_in("new@example.com").path == "/"
    history = admin.open("/settings/history/").text
    assert "Invited new@example.com as reviewer. Limits: 50.00 USD, 5,000 JPY." in history


def test_a_link_ends_with_time_a_resend_a_revocation_or_its_admin(shop, admin):
    _, first = invite(admin, "new@example.com")
    shop.clock.shift(timedelta(days=7, seconds=1))
    assert Visitor().open(first).status == 403

    second = link_in(admin.open("/settings/people/").press("Send again").text)
    assert [Visitor().open(link).status for link in (first, second)] == [403, 200]
    admin.open("/settings/people/").press("Revoke")
    assert Visitor().open(second).status == 403

    _, kept_for_later = invite(admin, "way-back-in@example.com", roles=["admin"])
    shop.add_person("support", name="admin")
    assert Visitor().open(kept_for_later).status == 403


def test_an_admin_cannot_take_over_a_login_from_another_merchant(shop, admin):
    other = Shop(shop.sandbox, shop.clock, slug="other")
    victim, chosen = other.reviewer.actor, "chosen by the admin"
    _, link = invite(admin, victim.name, roles=["finance"])
    for holder in (admin, Visitor()):
        assert not holder.open(link).offers("Accept")
        assert "Sign in as" in holder.forge(link, password=chosen).text
    assert "not correct" in sign_in(victim.name, chosen).text

    page = Visitor().open(link).follow("Sign in to accept")
    page.press("Sign in", login=victim.name, password=PASSWORD).press("Accept")
    assert {a.merchant.slug: set(roles_of(a)) for a in victim.user.actors.all()} == {
        "default": {"finance"},
        "other": {"reviewer"},
    }

    _, link = invite(admin, "later@example.com")
    opened_early = Visitor().open(link)
    add_person("later@example.com", password=PASSWORD, roles=["admin"], by=other.operator)
    assert opened_early.press("Accept", password=chosen).status == 400
    assert sign_in("later@example.com").path == "/"


def test_the_link_is_shown_when_the_mail_fails(admin, mail_server_down):
    page, link = invite(admin, "new@example.com")
    assert "could not be reached" in page.text
    assert Visitor().open(link).offers("Accept")
    assert "could not be reached" in admin.open("/settings/").press("Send me a test").text
