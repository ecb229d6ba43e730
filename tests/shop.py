"""A merchant with a gateway's sandbox, a policy, an agent and staff, driven as users drive it."""

import uuid
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.test import Client as HttpClient
from django.utils import timezone

from approvals import clients
from approvals.models import Scope
from approvals.people import add_person
from core import audit
from core.models import Connection, Merchant
from core.money import Money, parse_amount
from ledger.models import Posting
from policies.versions import publish
from refunddesk.admin.merchants import add_merchant, operator
from refunddesk.callbacks.models import Endpoint
from refunddesk.clients import maintenance
from refunddesk.connection_setup.connect import connect
from refunddesk.restores import suspensions
from refunddesk.restores.record import mark_restored
from refunddesk.verification import verify
from refunddesk.worker import runner, sweep
from refunds.models import Case
from sandbox.stripe import API_KEY, StripeSandbox
from tests.database import Snapshot
from tests.factories import OrderFactory, RequestFactory
from workflows import outbox
from workflows.job_kinds import Queue
from workflows.models import Job

PASSWORD = "correct horse battery"
OTHER_SANDBOXES = ExitStack()  # closed after each test

POLICY = """
name: standard
effective_from: 2020-01-01
reasons:
  changed_mind: {window_days: 30}
  defective: {window_days: 365, shipping: always}
  duplicate_charge: {duplicate_payment: {within_hours: 72}}
  goodwill:
    amount_only: {max: ["1000.00 USD"]}
approval:
  expires_after: 48h
"""


class Caller:
    """A client with its key, or a signed-in person."""

    def __init__(self, actor, key=None):
        self.actor, self.key = actor, key
        self.http = HttpClient(headers={"Authorization": f"Bearer {key}"} if key else {})
        if not key:
            self.http.force_login(actor.user)

    def get(self, path, **query):
        return self.http.get(f"/api/v1/{path}", query)

    def post(self, path, body=None, *, key=None):
        headers = {"Idempotency-Key": key} if key else {}
        return self.http.post(f"/api/v1/{path}", body, "application/json", headers=headers)

    def decide(self, case, decision="approve", **more):
        body = {"decision": decision, "digest": case["proposal"]["digest"], **more}
        return self.post(f"refunds/{case['id']}/decisions/", body)


def body(response, status):
    assert response.status_code == status, response.content
    return response.json()


def unpaced(sandbox):
    return sandbox.settings | {"requests_per_second": 100_000}


def own_account(sandbox):
    """This sandbox, or another of its kind if a merchant has it: an account has only one."""
    rows = Connection.all_merchants.filter(kind=sandbox.kind).exclude(encrypted_settings="")
    taken = next((row for row in rows if row.decrypt().get("base_url") == sandbox.url), None)
    if taken is None:
        return sandbox
    other = OTHER_SANDBOXES.enter_context(type(sandbox)())
    if taken.live:
        other.go_live()
    return other


class Shop:
    """`agent` is issued up to 200.00 USD a refund; whatever `helper` asks for is held."""

    always_sweeps = False  # true in tests marked `sweeps`

    def __init__(self, sandbox, clock, slug="default", timezone="UTC"):
        self.clock = clock
        self.merchant = add_merchant(slug, timezone=timezone)
        self.operator = operator(self.merchant)
        self._swept_at = self.merchant.created_at
        if sandbox:
            self.use(sandbox)
        self.publish(POLICY)
        self.agent = self.add_client("agent")
        self.helper = self.add_client("helper", depth=2)
        self.reviewer = self.add_person("reviewer")
        self.finance = self.add_person("finance")

    @staticmethod
    def morning():
        return datetime.now(UTC).replace(hour=9, minute=0, second=0, microsecond=0)

    # Setting up

    def use(self, sandbox):
        self.sandbox = own_account(sandbox)
        self.connection = self.connect()

    def connect(self, name=None, **more):
        kind = self.sandbox.kind
        return connect(kind, unpaced(self.sandbox) | more, name=name or kind, by=self.operator)

    def publish(self, source):
        return publish(source, by=self.operator)

    def add_client(
        self,
        name,
        *,
        depth=4,
        per_refund=("200.00 USD",),
        per_day=("1000.00 USD",),
        scopes=tuple(Scope.values),
        certified=True,
    ):
        client, key = clients.add_client(
            name,
            depth=depth,
            scopes=scopes,
            per_refund=[Money.parse(text) for text in per_refund],
            per_day=[Money.parse(text) for text in per_day],
            by=self.operator,
        )
        if certified:
            clients.certify(client, depth=depth, attestation="Tested.", by=self.operator)
        return Caller(client.actor, key)

    def add_person(self, *roles, name=None, limits=()):
        email = f"{name or roles[0]}@{self.merchant.slug}.example.com"
        amounts = [Money.parse(text) for text in limits]
        actor = add_person(email, password=PASSWORD, roles=roles, limits=amounts, by=self.operator)
        return Caller(actor)

    def declare_restore(self):
        """Run `restored`, then confirm everyone's access."""
        mark_restored(by=self.operator)
        self.confirm_everyone()

    def confirm_everyone(self):
        keep = [each.actor.pk for each in suspensions.suspended(self.merchant)]
        suspensions.decide(keep=keep, remove=[], by=self.operator)
        for person in (self.reviewer, self.finance):
            person.http.force_login(person.actor.user)

    # Selling

    def charge(self, amount="100.00", currency="USD", **options):
        """A payment at the gateway, of which we know nothing yet. Returns its id."""
        options = {"email": "c17@example.com", **options}
        minor = parse_amount(amount, currency)
        return self.sandbox.create_payment(minor, currency.lower(), **options).id

    def sell(self, paid="100.00", *, charge=None, **fields):
        """Post an order, by default with one new payment of `paid`. Returns the document."""
        if "payments" not in fields:
            charge = charge or self.charge(paid, fields.get("currency", "USD"))
            payment = {"connection": self.sandbox.kind, "reference": charge, "amount": paid}
            fields["payments"] = [payment]
        order = OrderFactory(**fields)
        body(self.agent.post("orders/", order), 201)
        return order

    # Asking and deciding

    def request_body(self, order=None, *, units=None, amount=None, **fields):
        """By default for all that remains; `units` of line 1; or a goodwill `amount`."""
        if order:
            fields = {"order": order["reference"], **fields}
        else:
            fields = {
                "claimant": {"email": "c17@example.com", "verified_by": "signed_in"},
                **fields,
            }
        if units:
            fields["lines"] = [{"line": "1", "quantity": units}]
        if amount:
            fields = {"reason": "goodwill", "amount": amount, "currency": "USD", **fields}
        return RequestFactory(**fields)

    def request(self, order=None, *, by=None, **fields):
        request = self.request_body(order, **fields)
        return body((by or self.agent).post("refunds/", request, key=str(uuid.uuid4())), 201)

    def hold(self, order=None, **fields):
        case = self.request(order, by=self.helper, **fields)
        assert case["verdict"] == "held", case["checks"]
        return case

    def approve(self, case, by=None):
        return body((by or self.reviewer).decide(case), 201)

    def grant(self, case):
        """Say, as the shop's own system, that the case's store credit is granted."""
        return body(self.agent.post(f"refunds/{case['id']}/fulfilments/", {}), 201)

    # Looking

    def case(self, case):
        return body(self.agent.get(f"refunds/{case['id']}/"), 200)

    def state(self, case):
        return self.case(case)["state"]

    def row(self, case):
        return Case.of(self.merchant).select_related("merchant").get(pk=case["id"])

    def payment(self, order_or_charge):
        (found,) = body(self.agent.get("payments/", reference=charge_of(order_or_charge)), 200)[
            "results"
        ]
        return found

    def follow_ups(self, **query):
        return body(self.agent.get("follow-ups/", **query), 200)["results"]

    def kinds(self):
        return sorted(follow_up["kind"] for follow_up in self.follow_ups())

    def journal(self):
        postings = Posting.of(self.merchant).order_by("pk")
        return list(postings.values_list("account", "amount_minor"))

    def keys_sent(self):
        return [write.idempotency_key for write in self.sandbox.writes()]

    def paid(self, order_or_charge):
        """The gateway's own record of each refund that moved money, in cents."""
        refunds = self.sandbox.payment(charge_of(order_or_charge)).refunds
        moved = (r for r in refunds if r.status not in ("failed", "canceled"))
        return [refund.amount for refund in moved if refund.source != "release"]

    def verify(self):
        audit.seal(self.merchant)  # as the next sweep would, so that there is a seal to check
        assert verify(self.merchant) == []

    # Letting time pass

    def work(self, *, sync=False, queues=tuple(Queue)):
        """Run the jobs that are due. The sync runs only if asked, and the daily pull never.

        A sweep comes before and after them if time has passed, or if callbacks may be waiting:
        nothing commits inside a test, so only a sweep finds those. Other tests of what the sweep
        does are marked `sweeps`.
        """
        time_passed = abs(timezone.now() - self._swept_at) >= settings.SWEEP
        sweeps = self.always_sweeps or time_passed or Endpoint.all_merchants.exists()
        if sweeps:
            self.sweep()
        self._run_jobs(sync, queues)
        if sweeps:
            self.sweep()

    def sweep(self):
        self._swept_at = timezone.now()
        sweep.sweep()

    def _run_jobs(self, sync, queues):
        due_at = timezone.now() + timedelta(days=0 if sync else 9999)
        Job.all_merchants.filter(kind="sync").update(due_at=due_at)
        pulls = Job.all_merchants.filter(kind="settle", subject__startswith="pull:")
        pulls.update(due_at=timezone.now() + timedelta(days=9999))
        for _ in range(1000):
            job = next(filter(None, map(outbox.lease, queues)), None)
            if job is None:
                return
            runner.run(job)
        raise AssertionError("The background work never comes to rest.")

    def wait(self, *, rounds=1, **duration):
        for _ in range(rounds):
            self.clock.shift(timedelta(**duration))
            self._swept_at = datetime.min.replace(tzinfo=UTC)  # so that even a short wait sweeps
            self.work()

    def deliver(self, events=None, *, answers=(200,)):
        """Post the sandbox's new webhooks, or the given ones."""
        for event in self.sandbox.take_events() if events is None else events:
            path = f"/hooks/{self.merchant.slug}/{self.sandbox.kind}/"
            response = HttpClient().post(
                path, event.body, "application/json", headers=event.headers
            )
            assert response.status_code in answers, response.content


class ShopSnapshots:
    """Hands out copies of the default shop, which a worker builds only once."""

    def __init__(self):
        self._unconnected = Snapshot(lambda: self._build(None))
        with StripeSandbox() as sandbox:
            self._at_stripe = Snapshot(lambda: self._build(sandbox))

    @staticmethod
    def _build(sandbox):
        shop = Shop(sandbox, clock=None)
        maintenance.sweep(timezone.now())  # or each test's first sweep would review the clients
        return vars(shop) | {"sandbox": None}

    def restore(self, sandbox, clock, as_class=Shop):
        """Stripe's test mode is the usual gateway, and only its address and account are new."""
        if Merchant.objects.exists():  # another fixture has taken the snapshot's ids
            return as_class(sandbox, clock)
        usual = isinstance(sandbox, StripeSandbox) and sandbox.settings["api_key"] == API_KEY
        shop = as_class.__new__(as_class)
        vars(shop).update((self._at_stripe if usual else self._unconnected).restore(), clock=clock)
        if usual:
            shop.sandbox = sandbox
            shop.connection.encrypt(unpaced(sandbox))
            shop.connection.account_id = f"{shop.connection.account}:{sandbox.account_id}"
            shop.connection.save(update_fields=["encrypted_settings", "account_id"])
        else:
            shop.use(sandbox)
        return shop


def charge_of(order_or_charge):
    if isinstance(order_or_charge, str):
        return order_or_charge
    return order_or_charge["payments"][0]["reference"]


def check(case, name):
    return next(found for found in case["checks"] if found["name"] == name)
