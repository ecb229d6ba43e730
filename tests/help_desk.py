"""A help desk's simulator, connected to a shop."""

from django.test import Client as HttpClient

from refunddesk.connection_setup.connect import connect
from refunds.models import Case

CUSTOMER = "c17@example.com"


class Desk:
    """It has the simulator's controls too. Unless told otherwise, it verifies senders."""

    def __init__(self, shop, sandbox, **settings):
        self.shop, self.sandbox = shop, sandbox
        self.connection = self.connect(**settings)

    def __getattr__(self, control):
        return getattr(self.sandbox, control)

    def connect(self, **settings):
        usual = self.sandbox.settings | {"verifies_senders": "yes", "requests_per_second": 100_000}
        return connect(self.kind, usual | settings, name=self.kind, by=self.shop.operator)

    def deliver(self, events=None):
        """Post the new webhooks, or the given ones. Returns how many there were."""
        events = self.take_events() if events is None else events
        for event in events:
            path = f"/hooks/{self.shop.merchant.slug}/{self.kind}/"
            answer = HttpClient().post(path, event.body, "application/json", headers=event.headers)
            assert answer.status_code == 200, answer.content
        return len(events)

    def work(self):
        """Until neither side has more to say, with the webhooks that our own writes set off."""
        self.deliver()
        for _ in range(10):
            self.shop.work()
            if not self.deliver():
                return
        raise AssertionError("We and the help desk keep setting each other off.")

    def wait(self, **duration):
        self.shop.wait(**duration)
        self.work()

    def ask(self, text, *, email=CUSTOMER, by="agent@example.com", **more):
        """A customer writes, an agent tags the ticket, and we do our part. Returns its id."""
        ticket = self.open_ticket(email, text, **more)
        self.tag(ticket, by=by)
        self.work()
        return ticket

    def answer(self, ticket, text, **more):
        self.shop.wait(seconds=2)  # help desks count whole seconds
        ticket = self.customer_replies(ticket, text, **more)
        self.work()
        return ticket

    def cases(self):
        rows = Case.of(self.shop.merchant).order_by("pk")
        return [self.shop.case({"id": id}) for id in rows.values_list("pk", flat=True)]

    def case(self):
        (only,) = self.cases()
        return only

    def status(self, ticket):
        return self.ticket(ticket).status
