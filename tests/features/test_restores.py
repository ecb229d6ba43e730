"""What a restore suspends, and the signs by which one is noticed. The journeys use real files."""

import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from approvals.clients import client_named
from core import witness
from core.models import Actor, Merchant
from refunddesk.admin import invitations, people
from refunddesk.callbacks import endpoints
from refunddesk.clients import grants
from refunddesk.operations import doctor, kill_switch
from refunddesk.restores import detection, suspensions
from refunddesk.restores.models import Origin
from refunddesk.restores.record import mark_restored
from tests.receiver import Receiver
from tests.shop import PASSWORD, POLICY, Shop, body, charge_of, check
from tests.web.desk.visitor import Visitor
from tests.workflows.test_stopping import in_time_that_is_lost, withdraw
from workflows.confirm import payment_reads
from workflows.models import Job

pytestmark = pytest.mark.sweeps


@pytest.fixture
def lose(shop, monkeypatch, tmp_path, django_capture_on_commit_callbacks):
    """Start as a server does. Returns what runs a story that only the witness remembers."""
    monkeypatch.setattr(witness, "folder", lambda: tmp_path / "witness")
    detection.check_at_start(serving=True)

    def lose(story):
        def witnessed():
            with django_capture_on_commit_callbacks(execute=True):
                story()

        in_time_that_is_lost(witnessed)

    return lose


def restored_at(shop):
    return Merchant.objects.get(pk=shop.merchant.pk).restored_at


def suspended(shop):
    return {each.actor.name: each.actor.suspension for each in suspensions.suspended(shop.merchant)}


def resume(shop):
    shop.work(sync=True)
    kill_switch.resume(by=shop.operator)
    shop.work()


def ask(shop, caller, order):
    return caller.post("refunds/", shop.request_body(order), key=order["reference"])


def test_a_lost_withdrawal_is_noticed_before_anything_is_sent(shop, lose):
    order = shop.sell()
    case = shop.request(order)
    lose(lambda: withdraw(shop, case))

    shop.work()
    assert (shop.paid(order), shop.kinds()) == ([], ["restored"])
    resume(shop)

    assert (shop.state(case), shop.paid(order), shop.kinds()) == ("proposed", [], [])
    shop.verify()


def test_only_those_whose_changes_were_lost_are_suspended(shop, lose):
    admin, order = shop.add_person("admin"), shop.sell()
    new_password = {"oldpassword": PASSWORD, "password1": PASSWORD * 2, "password2": PASSWORD * 2}
    lose(
        lambda: (
            grants.revoke(client_named(shop.merchant, "agent"), "credential", by=shop.operator),
            people.remove(shop.reviewer.actor, by=admin.actor),
            shop.finance.http.post(reverse("account_change_password"), new_password),
        )
    )
    detection.check_at_start(serving=False)
    resume(shop)

    gone = ["agent", "reviewer@default.example.com", "finance@default.example.com"]
    assert suspended(shop) == dict.fromkeys(gone, "changed")
    assert body(ask(shop, shop.agent, order), 503)["code"] == "suspended"
    assert shop.agent.http.post("/mcp", {}, "application/json").status_code == 503
    case = body(ask(shop, shop.helper, order), 201)
    assert shop.reviewer.decide(case).status_code == 401  # everyone is signed out
    shop.reviewer.http.force_login(shop.reviewer.actor.user)
    assert body(shop.reviewer.decide(case), 403)["code"] == "suspended"


def test_a_declared_restore_suspends_everyone_and_ends_what_is_short_lived(shop):
    admin = shop.add_person("admin")
    link = invitations.invite("new@example.com", roles=["admin"], limits=[], by=admin.actor).link
    token = body(shop.agent.post("customer-tokens/", {"email": "c17@example.com"}), 201)["token"]

    mark_restored(by=shop.operator)

    assert {*suspended(shop).values()} == {"unknown"}
    assert len(suspended(shop)) == 5
    shop.confirm_everyone()
    assert invitations.with_token(link.split("/")[-2]) is None
    answer = shop.agent.http.get("/api/v1/orders/", headers={"Customer-Token": token})
    assert body(answer, 403)["code"] == "token_invalid"


def test_the_command_keeps_and_removes(shop, lose, capsys):
    order = shop.sell()
    shop.add_person("admin")
    mark_restored(by=shop.operator)
    Actor.of(shop.merchant).filter(name="helper").update(suspension="changed")
    call_command("confirm_restore")
    assert "agent (client): depth 4; 1,000.00 USD per day" in capsys.readouterr().out
    with pytest.raises(CommandError, match="not the name"):
        call_command("confirm_restore", "--keep", "nobody")

    call_command("confirm_restore", "--keep-rest", "--remove", "agent")

    assert suspended(shop) == {"helper": "changed"}
    assert ask(shop, shop.agent, order).status_code == 401
    call_command("confirm_restore", "--keep", "helper")
    assert "Nobody is suspended" in capsys.readouterr().out
    assert body(ask(shop, shop.helper, order), 201)["verdict"] == "held"


def test_a_confirmed_admin_decides_on_the_rest(shop):
    person = shop.add_person("admin")
    mark_restored(by=shop.operator)
    person.http.force_login(person.actor.user)
    admin = Visitor(person)
    assert "confirm_restore --keep admin@default.example.com" in admin.open("/").text
    suspensions.decide(keep=[person.actor.pk], remove=[], by=shop.operator)
    assert "confirm_restore" in admin.follow_up("Database restored").text
    assert [finding.level for finding in doctor.check_restores()] == ["error"]
    page = admin.open("/").follow("See what to do")
    choices = {f"actor_{shop.agent.actor.pk}": "keep", f"actor_{shop.reviewer.actor.pk}": "remove"}

    assert "Kept 1, and removed 1" in page.press("Confirm", **choices).text
    assert "already decided" in page.press("Confirm", **choices).text

    assert sorted(suspended(shop)) == ["finance@default.example.com", "helper"]
    assert "reviewer@" not in admin.open("/settings/people/").text


def test_a_vote_from_before_a_restore_does_not_count(shop):
    rule = '{name: two, when: {amount_over: ["1.00 USD"]}, require: [{role: reviewer, count: 2}]}'
    shop.publish(f"{POLICY}  rules: [{rule}]")
    second, order = shop.add_person("reviewer", name="second"), shop.sell()
    case = shop.hold(order)
    shop.approve(case)
    mark_restored(by=shop.operator)
    shop.confirm_everyone()
    resume(shop)
    second.http.force_login(second.actor.user)

    assert second.decide(case).status_code == 409
    shop.approve(shop.case(case), by=second)
    shop.work()
    assert (shop.state(case), shop.paid(order)) == ("proposed", [])


def test_refunds_from_the_lost_time_count_towards_the_day(shop, lose):
    agent = shop.add_client("capped", per_day=["150.00 USD"])
    lost = shop.sell()
    lose(lambda: (shop.request(lost, by=agent), shop.work()))
    resume(shop)

    case = shop.request(shop.sell(), by=agent)

    assert (case["verdict"], check(case, "daily_limit")["passed"]) == ("held", False)


def test_after_a_silence_the_gateway_is_asked_before_anything_is_sent(shop, lose):
    """The whole machine went back to a snapshot, the witness with it."""
    shop.work()
    order, lost = shop.sell(), shop.sell()
    case = shop.request(order)
    shop.clock.shift(timedelta(minutes=1))
    in_time_that_is_lost(lambda: (withdraw(shop, case), shop.request(lost), shop.work()))
    shop.clock.shift(timedelta(hours=1))

    detection.check_at_start(serving=True)
    shop.work()

    assert (shop.paid(order), suspended(shop)["agent"]) == ([], "unknown")


def test_an_ordinary_stop_is_no_restore(shop, lose, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        shop.request(shop.sell())
        shop.work()
        case = shop.request(shop.sell())
    shop.clock.shift(timedelta(hours=9))
    for path in witness.folder().iterdir():
        path.chmod(0o640)

    detection.check_at_start(serving=True)
    shop.work()

    assert (shop.state(case), restored_at(shop)) == ("verified", None)


@pytest.mark.parametrize("lost", [shutil.rmtree, lambda folder: copy_over(folder)])
def test_a_new_home_is_a_restore_only_where_it_holds_the_database(shop, lose, lost):
    lost(witness.folder())
    detection.check_at_start(serving=True)
    assert bool(restored_at(shop)) == (connection.vendor == "sqlite")


def copy_over(folder):
    copy = shutil.copytree(folder, folder.with_name("copy"))
    shutil.rmtree(folder)
    copy.rename(folder)


@pytest.mark.postgres
def test_with_several_homes_no_witness_vouches_for_anyone(shop, lose):
    case = shop.request(shop.sell())
    Origin.objects.update(witness=Origin.SEVERAL)
    lose(lambda: withdraw(shop, case))
    shop.work()
    assert suspended(shop)["agent"] == "unknown"


@pytest.mark.postgres
@pytest.mark.parametrize(
    ("was", "silent", "noticed"),
    [
        ("postgresql:1:{timeline}", False, True),  # loaded from a dump
        ("postgresql:{oid}:0", True, True),  # recovered to an earlier point
        ("postgresql:{oid}:0", False, False),  # a failover
        ("postgresql:{oid}:{timeline}", True, False),  # a crash
        ("sqlite", True, False),  # moved
    ],
)
def test_postgresql_on_a_new_machine_tells_by_itself(shop, lose, was, silent, noticed):
    shop.work()
    _, oid, timeline = Origin.objects.get().database.split(":")
    assert timeline
    Origin.objects.update(database=was.format(oid=oid, timeline=timeline))
    shutil.rmtree(witness.folder())
    shop.clock.shift(timedelta(hours=silent))

    detection.check_at_start(serving=True)

    assert bool(restored_at(shop)) == noticed


def test_a_machine_that_starts_late_does_not_halt_again(shop, lose, tmp_path):
    case = shop.request(shop.sell())
    lose(lambda: withdraw(shop, case))
    detection.check_witness(shop.merchant)  # its witness is left as it was, as another's would be
    resume(shop)
    first = restored_at(shop)

    detection.check_at_start(serving=True)

    assert timezone.now() > first == restored_at(shop)
    assert Merchant.objects.get(pk=shop.merchant.pk).halted_at is None


def test_a_suspended_clients_callbacks_wait(shop):
    with Receiver() as receiver:
        endpoints.add(receiver.url, client=shop.agent.actor.client, by=shop.operator)
        shop.request(shop.sell())
        mark_restored(by=shop.operator)
        shop.work()
        assert receiver.posts == []
        shop.confirm_everyone()
        shop.work()
        shop.work()
        assert receiver.posts


def go_back_to_a_snapshot(shop, story):
    """Lose a story from the database and the witness alike, and start an hour later."""
    shop.clock.shift(timedelta(minutes=1))
    in_time_that_is_lost(story)
    shop.clock.shift(timedelta(hours=1))
    detection.check_at_start(serving=True)


def test_a_lost_refund_is_a_sign_though_a_webhook_brings_it_first(shop, lose):
    lost = shop.sell()
    shop.work()
    go_back_to_a_snapshot(shop, lambda: (shop.request(lost), shop.work()))

    payment_reads.read(shop.connection, charge_of(lost))
    shop.work()

    assert suspended(shop).get("agent") == "unknown"


def test_after_a_silence_every_gateway_is_asked_before_any_sends(shop, lose):
    other = Shop(shop.sandbox, shop.clock, "other")
    order, lost = shop.sell(), other.sell()
    shop.work()
    case = shop.request(order)
    go_back_to_a_snapshot(shop, lambda: (withdraw(shop, case), other.request(lost), shop.work()))
    Job.of(other.merchant).update(due_at=timezone.now() + timedelta(seconds=10))

    shop.work()

    assert (shop.paid(order), suspended(shop).get("agent")) == ([], "unknown")


def test_after_a_silence_a_dead_gateway_holds_up_no_other(shop, lose):
    other = Shop(shop.sandbox, shop.clock, "other")
    shop.work()
    case = shop.request(shop.sell())
    other.connection.encrypt(other.connection.decrypt() | {"api_key": "sk_test_revoked"})
    other.connection.save()
    go_back_to_a_snapshot(shop, lambda: None)

    shop.work()

    assert (shop.state(case), restored_at(shop)) == ("verified", None)


@pytest.mark.parametrize("kind", ["paypal"])
def test_a_lost_refund_that_is_listed_late_is_still_a_sign(shop, lose):
    lost = shop.sell()
    shop.work()
    shop.sandbox.set_search(lag_seconds=2 * 3600)
    go_back_to_a_snapshot(shop, lambda: (shop.request(lost), shop.work()))
    shop.work()
    assert restored_at(shop) is None

    shop.wait(hours=3)

    assert suspended(shop).get("agent") == "unknown"


def test_a_witness_that_another_user_made_is_no_sign(shop, lose, monkeypatch):
    """As after `sudo refunddesk migrate`. The refusal is staged, since root would get none."""
    made, really_open = witness.identity(), Path.open

    def refuse(path, *args, **options):
        if path.parent == witness.folder():
            raise PermissionError
        return really_open(path, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refuse)
        detection.check_at_start(serving=True)
        assert [finding.level for finding in doctor.check_restores()] == ["warning"]
    detection.check_at_start(serving=True)

    assert (restored_at(shop), witness.identity()) == (None, made)


def pretend_it_was(*, oid=None, timeline=None):
    _, *now = Origin.objects.get().database.split(":")
    Origin.objects.update(database=f"postgresql:{oid or now[0]}:{timeline or now[1]}")


@pytest.mark.postgres
def test_an_old_failover_does_not_make_a_long_stop_a_restore(shop, lose):
    pretend_it_was(timeline="0")
    shop.work()
    shop.clock.shift(timedelta(days=3))
    shutil.rmtree(witness.folder())

    detection.check_at_start(serving=True)

    assert restored_at(shop) is None


@pytest.mark.postgres
def test_a_command_from_an_old_home_does_not_hide_a_recovery(shop, lose):
    shop.work()
    pretend_it_was(timeline="0")
    shop.clock.shift(timedelta(hours=1))
    detection.check_at_start(serving=False)
    shutil.rmtree(witness.folder())

    detection.check_at_start(serving=True)

    assert restored_at(shop)


@pytest.mark.postgres
@pytest.mark.parametrize("witnessed", [True, False])
def test_a_dump_loaded_under_a_running_server_halts_then_and_not_at_the_next_start(
    shop, lose, witnessed
):
    case = shop.request(shop.sell())
    lose(lambda: witnessed and withdraw(shop, case))
    pretend_it_was(oid="1")
    shop.work()
    first = restored_at(shop)

    detection.check_at_start(serving=True)

    assert restored_at(shop) == first is not None
    assert bool(suspended(shop)) != witnessed
