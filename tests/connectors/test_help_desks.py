"""One contract, for every help desk."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from connectors.connector import BadKey, BadWebhook, NotFound, Throttled, Unreachable, Unsupported
from connectors.help_desk import HelpDesk, Status, Voice
from connectors.kinds import CONNECTORS, kinds_of
from connectors.rest_desk.files import download
from connectors.rest_desk.markup import to_html, to_text
from core.errors import Invalid
from sandbox.help_desks import HELP_DESKS

CUSTOMER = "c17@example.com"
MARKER = "er_" + "0" * 24


@pytest.fixture(params=HELP_DESKS)
def server(request):
    with HELP_DESKS[request.param]() as sandbox:
        yield sandbox


def only(kind):
    return pytest.mark.parametrize("server", [kind], indirect=True)


def build(server, **settings):
    kind = CONNECTORS[server.kind]
    return kind(server.settings | settings, timeout_seconds=5, pace=lambda per_second: None)


@pytest.fixture
def desk(server):
    return build(server)


def test_every_help_desk_has_a_stand_in():
    assert {*kinds_of(HelpDesk)} == {*HELP_DESKS}


def test_the_key_is_tested_and_settings_are_checked(server, desk):
    assert not desk.check().live
    assert (desk.rules.tag, desk.rules.verifies_senders) == ("refund", False)
    key = next(setting.name for setting in desk.form if setting.secret and setting.required)
    with pytest.raises(BadKey):
        build(server, **{key: "wrong"}).check()
    faults = {"verifies_senders": "maybe", "replies": True, "tag": "x" * 33, "subdomain": "a.b/c"}
    for name, value in faults.items():
        with pytest.raises(Invalid) as refusal:
            build(server, **{name: value})
        assert refusal.value.field == name


def test_a_ticket_is_read_whole_with_each_voice_told_apart(server, desk):
    server.set_page_size(2)
    id = server.open_ticket("C17@Example.com", "1 < 2 &\n<b>broken</b>", fields={"77": "1001"})
    server.agent_writes(id, "Sorry")
    server.agent_writes(id, "A regular", public=False)
    server.customer_replies(id, "Refund all", email="friend@example.com")
    server.customer_replies(id, f"Thanks [{MARKER}]")
    server.tag(id, "Refund")

    ticket = desk.read(id)

    assert (ticket.id, ticket.email, ticket.subject) == (id, CUSTOMER, "Help, please")
    assert (ticket.status, ticket.tags, ticket.fields) == ("open", {"refund"}, {"77": "1001"})
    assert ticket.url.startswith(("https://", f"{server.url}/agent/"))
    assert ticket.url.endswith(f"/{id}")
    assert [(m.voice, m.public, m.text) for m in ticket.messages] == [
        (Voice.CUSTOMER, True, "1 < 2 &\n<b>broken</b>"),
        (Voice.AGENT, True, "Sorry"),
        (Voice.AGENT, False, "A regular"),
        (Voice.OTHER, True, "Refund all"),
        (Voice.CUSTOMER, True, f"Thanks [{MARKER}]"),
    ]
    assert ticket.said(MARKER) is None


def test_a_ticket_that_is_gone_or_misnamed_is_not_found(server, desk):
    deleted = server.open_ticket(CUSTOMER, "Hello")
    kept = server.open_ticket(CUSTOMER, "Hello")
    server.set_status(deleted, "deleted")
    for id in (deleted, "999", f"{kept}?x=1", ""):
        with pytest.raises(NotFound):
            desk.read(id)


def test_a_reply_is_public_a_note_is_not_and_text_stays_text(server, desk):
    id, text = server.open_ticket(CUSTOMER, "Hello"), "<i>Mug</i> & co\nhttps://example.com/?a&b"
    desk.post(desk.read(id), text, public=True)
    desk.post(desk.read(id), f"{{{{ticket.id}}}} [{MARKER}]", public=False)

    assert server.replies(id) == [text]
    assert "<i>" not in server.ticket(id).messages[1].html
    assert server.notes(id) == [f"{{ {{ticket.id}}}} [{MARKER}]"]
    assert desk.read(id).said(MARKER).public is False


def test_the_status_is_set_and_a_refusal_is_for_a_person(server, desk):
    id = server.open_ticket(CUSTOMER, "Hello")
    waiting = Status.OPEN if server.kind == "gorgias" else Status.PENDING
    for wanted, shown in [(Status.PENDING, waiting), (Status.SOLVED,) * 2, (Status.OPEN,) * 2]:
        desk.set_status(desk.read(id), wanted)
        assert desk.read(id).status == server.ticket(id).status == shown
    server.add_fault("decline")
    with pytest.raises(Unsupported):
        desk.set_status(desk.read(id), Status.SOLVED)


def test_a_write_goes_out_once_and_a_lost_reply_can_be_found(server, desk):
    ticket = desk.read(server.open_ticket(CUSTOMER, "Hello"))
    server.add_fault("lost_reply")
    with pytest.raises(Unreachable):
        desk.post(ticket, f"Paid [{MARKER}]", public=True)
    assert len(server.writes()) == 1
    assert desk.read(ticket.id).said(MARKER)


@only("freshdesk")
def test_a_write_that_completes_after_its_error_is_found_later(server, desk):
    id = server.open_ticket(CUSTOMER, "Hello")
    server.add_fault("error_then_completes", id)
    with pytest.raises(Unreachable):
        desk.post(desk.read(id), f"Paid [{MARKER}]", public=True)
    assert desk.read(id).said(MARKER) is None
    server.settle()
    assert desk.read(id).said(MARKER)


def test_trouble_on_a_read_is_never_taken_for_an_answer(server, desk):
    id = server.open_ticket(CUSTOMER, "Hello")
    desk.read(id)
    for fault, error in [
        ("garbled", Unreachable),
        ("dropped", Unreachable),
        ("rate_limit", Throttled),
    ]:
        server.add_fault(fault, on="read")
        with pytest.raises(error):
            desk.read(id)


def test_polling_lists_tagged_tickets_that_changed_across_pages(server, desk):
    server.set_page_size(2)
    server.open_ticket(CUSTOMER, "Old", tags=["refund"])
    server.advance_clock(60)
    wanted = {server.open_ticket(CUSTOMER, "New", tags=["vip", "refund"]) for _ in range(5)}
    server.open_ticket(CUSTOMER, "Other", tags=["vip"])
    server.set_status(min(wanted), "solved")

    assert {*dict(desk.tagged(datetime.now(UTC) + timedelta(seconds=30)))} == wanted


def test_whoever_tagged_it_is_named_and_we_are_not(server, desk):
    id = server.open_ticket(CUSTOMER, "Hello")
    desk.post(desk.read(id), f"Which? [{MARKER}]", public=True)
    server.tag(id, by="Tagger@example.com")
    assert desk.taggers(desk.read(id)) == {"tagger@example.com"}


def test_a_file_is_fetched_and_only_from_where_we_may_call(server, desk, sandbox):
    files = {"mug.png": "pixels", "elsewhere.png": f"{sandbox.url}/v1/balance"}
    own, foreign = (
        desk.read(server.open_ticket(CUSTOMER, "See", files=files)).messages[0].attachments
    )

    assert (own.name, desk.download(own, networks=())) == ("mug.png", b"pixels")
    with pytest.raises(Unsupported, match="not one that we may call"):
        desk.download(foreign, networks=())


@pytest.mark.parametrize("location", ["https://[oops/mug.png", "ftp://example.com/mug.png"])
def test_a_file_that_is_redirected_to_no_address_is_given_up(location):
    redirect = SimpleNamespace(status=302, headers={"location": location})
    with pytest.raises(Unsupported, match="cannot be used"):
        download("https://example.com/mug.png", lambda url: redirect)


def test_a_webhook_names_its_ticket_only_with_the_secret(server, desk):
    id = server.open_ticket(CUSTOMER, "Hello")
    server.tag(id)
    events = server.take_events()
    assert [desk.ticket_in_webhook(event.body, event.headers) for event in events] == [id, id]
    body, headers = events[0].body, events[0].headers
    for reader, proof in [
        (desk, {}),
        (build(server, webhook_secret="other"), headers),
        (build(server, webhook_secret=""), dict.fromkeys(headers, "")),
    ]:
        with pytest.raises(BadWebhook):
            reader.ticket_in_webhook(body, proof)
    with pytest.raises(BadWebhook):
        desk.ticket_in_webhook(body[:-1], headers)


def test_registering_twice_leaves_one_webhook_whose_secret_works(server):
    server.set_webhook_mode("drop")
    desk, url = build(server, webhook_secret=""), f"{server.url}/hooks/default/desk/"
    if server.kind == "intercom":
        with pytest.raises(Unsupported):
            desk.register_webhook(url)
        return
    desk = build(server, **desk.register_webhook(url))
    desk = build(server, **desk.register_webhook(url))

    assert len(server.registered_webhooks()) == (2 if server.kind == "freshdesk" else 1)
    id = server.open_ticket(CUSTOMER, "Hello")
    (event,) = server.take_events()
    assert desk.ticket_in_webhook(event.body, event.headers) == id


@only("zendesk")
def test_zendesk_renews_its_token(server, desk):
    desk.check()
    desk.check()
    server.advance_clock(7200)
    desk.check()
    assert server.request_counts()["POST /oauth/tokens"] == 2


@only("intercom")
def test_intercom_distrusts_a_visitor_and_moves_a_ticket_state(server):
    desk = build(server, solved_state="9")
    visitor = desk.read(server.open_ticket("v@example.com", "Hello", anonymous=True))
    ticket = desk.read(server.open_ticket(CUSTOMER, "Hello", fields={"ticket_state": "1"}))
    assert (visitor.anonymous, ticket.anonymous) == (True, False)
    for each in (visitor, ticket):
        desk.set_status(each, Status.SOLVED)
        assert server.ticket(each.id).status == "solved"
    assert server.ticket(ticket.id).fields == {"ticket_state": "9"}


@pytest.mark.parametrize("server", ["zendesk", "intercom"], indirect=True)
def test_a_typed_address_and_mail_with_another_reply_to_are_doubted(server, desk):
    ways = [{"reply_to": CUSTOMER.upper()}, {"reply_to": "c9@example.com"}, {"anonymous": True}]
    tickets = (desk.read(server.open_ticket(CUSTOMER, "Hello", **way)) for way in ways)
    assert [ticket.anonymous for ticket in tickets] == [False, True, True]


@only("intercom")
def test_intercom_follows_a_contact_that_was_merged(server, desk):
    id = server.open_ticket("old@example.com", "Hello")
    server.merge_customer("old@example.com", CUSTOMER)
    assert desk.read(id).email == CUSTOMER


@only("gorgias")
def test_gorgias_replies_from_the_mailbox_that_was_written_to(server, desk):
    desk.post(desk.read(server.open_ticket(CUSTOMER, "Hello")), "Paid", public=True)
    source = server.writes()[0].parameters["source"]
    assert (source["from"], source["to"]) == (
        {"address": "support@example.com"},
        [{"address": CUSTOMER}],
    )


def test_mail_becomes_plain_text_with_its_quotes_marked():
    html = "<style>p{}</style><p>One&nbsp;mug</p><![if x]><blockquote><p>Which?</p></blockquote>Bye"
    assert to_text(html) == "One mug\n> Which?\nBye"
    assert to_text("<a " * 60_000).startswith("<a <a ")
    assert to_text(f"A<!-- <p>hidden</p> -->B&#{'9' * 5000}") == "AB"
    assert to_html('See https://a.example/x. "Hi"') == (
        'See <a href="https://a.example/x">https://a.example/x</a>. &quot;Hi&quot;'
    )
