import json
from datetime import timedelta

import pytest
from django.utils import timezone

from connectors.slack import blocks
from connectors.team_chat import Notice
from core.errors import Invalid
from core.unit_of_work import begin
from refunddesk.chat.models import ChatPost
from refunddesk.connection_setup.connect import connect as add_connection
from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from sandbox.slack import SlackSandbox
from tests.shop import POLICY, body
from workflows import follow_ups
from workflows.models import FollowUp, Job
from workflows.review.reopen import reopen

TWO = POLICY + "  rules: [{name: two, require: [{role: reviewer}, {role: finance}]}]\n"


@pytest.fixture
def slack(shop):
    with SlackSandbox() as server:
        connect(shop, server)
        yield server


def connect(shop, slack, **more):
    return add_connection("slack", slack.settings | more, name="slack", by=shop.operator)


def said(slack, *channel):
    return [
        "\n".join(block["text"]["text"] for block in message["blocks"])
        for message in slack.messages(*channel)
    ]


def titles(slack, *channel):
    return [message["text"] for message in slack.messages(*channel)]


def raise_follow_up(shop):
    with begin(shop.merchant) as uow:
        kind = FollowUp.Kind.OVERDRAWN
        return follow_ups.raise_for(uow, None, kind, "c17@example.com", subject="ch_1")


def test_a_held_case_is_told_once_and_its_message_changes_when_it_is_decided(shop, slack):
    slack.users["reviewer@default.example.com"] = "U0REVIEWER"
    shop.request(shop.sell())
    order = shop.sell(reference="<!channel> & <https://example.com|x>")
    case = shop.hold(order, customer_statement="I am Quokka")
    shop.wait(minutes=1, rounds=2)
    (text,) = said(slack)
    assert text.startswith("*To decide: refund of 100.00 USD*\nOrder &lt;!channel&gt; &amp; &lt;")
    assert f"/refunds/{case['id']}/|Open in Refunddesk> · For <@U0REVIEWER>" in text
    assert text.count("<") == 2
    assert "Quokka" not in text

    shop.approve(case)
    shop.wait(minutes=1, rounds=2)
    assert titles(slack) == ["Approved by reviewer@default.example.com: refund of 100.00 USD"]
    assert slack.request_counts()["chat.update"] == 1
    assert [task.status for task in shop.row(case).tasks.all()] == ["done", "done"]


def test_each_person_whose_turn_it_is_gets_a_message_and_all_end_alike(shop, slack):
    shop.publish(TWO)
    case = shop.hold(shop.sell())
    shop.work()
    shop.approve(case)
    shop.work()
    assert len(said(slack)) == 2
    assert said(slack)[1].endswith("For finance@default.example.com")
    body(shop.finance.decide(case, "reject", note="No."), 201)
    shop.work()
    assert titles(slack) == ["Rejected by finance@default.example.com: refund of 100.00 USD"] * 2

    slack.delete_messages()
    reopen(shop.row(case), note="A mistake.", by=shop.reviewer.actor)
    shop.work()
    assert (titles(slack), shop.kinds()) == (["To decide: refund of 100.00 USD"], [])


def test_a_case_that_is_decided_first_is_not_told(shop, slack):
    shop.approve(shop.hold(shop.sell()))
    shop.work()
    assert slack.messages() == []


@pytest.mark.parametrize(
    "fault", ["dropped", "lost_reply", "garbled", "rate_limit", "error_before", "error_after"]
)
def test_whatever_befalls_a_post_it_is_there_once(shop, slack, fault):
    slack.add_fault(fault, times=2)
    shop.hold(shop.sell())
    raise_follow_up(shop)
    shop.work()
    slack.chatter(250)  # more than a page
    shop.wait(minutes=20, rounds=3)
    assert sorted(title[:9] for title in titles(slack)) == ["Follow-up", "To decide"]
    assert not ChatPost.all_merchants.filter(reference="").exists()


def test_a_post_whose_worker_died_is_found_and_brought_up_to_date(shop, slack):
    follow_up = raise_follow_up(shop)
    shop.work()
    ChatPost.all_merchants.update(reference="", lease_until=timezone.now() + timedelta(minutes=3))
    follow_ups.close_with_note(follow_up, note="Paid back.", by=shop.finance.actor)
    shop.work()
    assert titles(slack) == ["Follow-up: Customer repaid twice"]
    shop.wait(minutes=5)
    assert titles(slack) == ["Closed: Customer repaid twice"]


def test_a_follow_up_goes_to_its_own_channel_without_its_detail(shop, slack):
    connect(shop, slack, follow_up_channel=slack.other_channel)
    follow_up = raise_follow_up(shop)
    shop.work()
    (text,) = said(slack, slack.other_channel)
    assert text.endswith(f"/follow-ups/{follow_up.pk}/|Open in Refunddesk> · For the role finance")
    assert "c17" not in text
    follow_ups.take(follow_up, by=shop.finance.actor)
    shop.work()
    assert said(slack, slack.other_channel)[0].endswith("For finance@default.example.com")
    assert slack.messages() == []


def test_an_outage_gets_owners_without_feeding_on_itself_and_then_catches_up(shop, slack):
    slack.set_outage(True)
    shop.hold(shop.sell())
    raise_follow_up(shop)
    shop.wait(hours=1, rounds=8)
    assert shop.kinds() == ["errand_failed", "overdrawn", "stalled"]
    assert Job.all_merchants.filter(kind="tell_team").count() == 1
    slack.set_outage(False)
    shop.wait(hours=1, rounds=2)
    assert (len(slack.messages()), shop.kinds()) == (2, ["overdrawn"])


def test_a_revoked_token_pauses_it_and_a_lost_channel_needs_a_person(shop, slack):
    slack.revoked = True
    case = shop.hold(shop.sell())
    shop.work()
    assert shop.kinds() == ["connection_paused"]
    slack.revoked = False
    connect(shop, slack)
    slack.joined.clear()
    shop.work()
    (follow_up,) = shop.follow_ups()
    assert "Invite it there" in follow_up["detail"]

    slack.joined.add(slack.other_channel)
    connect(shop, slack, channel=slack.other_channel)
    tasks.retry(IntegrationTask.all_merchants.get(case=case["id"]).pk, by=shop.reviewer.actor)
    shop.work()
    assert (len(slack.messages(slack.other_channel)), shop.kinds()) == (1, [])


def test_the_test_of_a_connection_says_what_is_wrong_and_posts_nothing(shop, slack):
    for wrong, complaint in (
        ({"bot_token": "xoxb-sesame"}, "does not accept the bot token"),
        ({"bot_token": "xoxp-sesame"}, "starts xoxb-"),
        ({"channel": "#refunds"}, "not its name"),
        ({"follow_up_channel": "C0NOWHERE"}, "no such channel"),
    ):
        with pytest.raises(Invalid, match=complaint) as caught:
            connect(shop, slack, **wrong)
        assert "sesame" not in str(caught.value)
    for scope in ("channels:history", "chat:write"):
        slack.scopes.remove(scope)
        with pytest.raises(Invalid, match=scope):
            connect(shop, slack)
        slack.scopes.add(scope)
    assert slack.messages() == []


def test_long_text_fits_a_section_and_is_not_cut_inside_an_escape():
    notice = Notice(title="x" * 999, lines=(";<" * 999, "&" * 999) * 20, link="https://a.example")
    text = json.loads(blocks.fields(notice, user="")["blocks"])[0]["text"]
    assert len(text["text"]) <= 3000
    assert text["text"].count("&") == text["text"].count("&lt;") + text["text"].count("&amp;")
    assert (text["verbatim"], text["text"][-12:]) == (True, "And 33 more.")
