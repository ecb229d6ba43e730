"""Turn transaction search into a list that runs from new to old.

PayPal promises no order within a search, takes 31 days at most, and shows a transaction up to
three hours late. So each page is one whole window of time, and the first reaches past that lag.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from connectors.connector import NotPermitted, Unreachable
from connectors.gateway import Page
from connectors.http import Http, Reply
from connectors.http.objects import utc_text
from connectors.paypal.objects import Error, Search, Transaction, is_id

REFUND = "T1107"
PAGE_SIZE = 500
MAX_PAGES = 20
WIDEST = timedelta(days=30, hours=12)  # so that the last 30 days are one search
PAST_THE_LAG = timedelta(hours=4)
NARROWEST = timedelta(minutes=1)
SEARCHED_BACK = timedelta(days=365)


@dataclass(frozen=True)
class _Window:
    http: Http
    start: datetime
    end: datetime
    code: str | None

    def ask(self, page: int, size: int = PAGE_SIZE) -> Reply:
        query = {
            "start_date": utc_text(self.start),
            "end_date": utc_text(self.end),
            "transaction_type": self.code,
            "page_size": size,
            "page": page,
        }
        reply = self.http.call("GET", "/v1/reporting/transactions", params=query)
        if reply.status == 403:
            raise NotPermitted(
                "The PayPal app lacks the feature Transaction search. If you have just switched it"
                " on, an app that was already in use can take 9 hours to get it. A new app, with"
                " the feature on from the start, need not wait."
            )
        return reply

    def first_page(self) -> Search | None:
        """Read the first page, or return None if the window holds more than PayPal will return."""
        reply = self.ask(1)
        if reply.status == 404:  # it starts after the last moment that PayPal has indexed
            return Search()
        if reply.status == 400 and reply.parse(Error).name == "RESULTSET_TOO_LARGE":
            return None
        found = reply.expect(Search)
        return found if found.total_pages <= MAX_PAGES else None


def account_number(http: Http) -> str:
    now = datetime.now(UTC)
    for width in (timedelta(days=1), PAST_THE_LAG, WIDEST):
        reply = _Window(http, now - width, now, REFUND).ask(1, size=1)
        if reply.status not in (400, 404) and is_id(number := reply.expect(Search).account_number):
            return number
    raise Unreachable("PayPal's transaction search does not know this account yet. Try later.")


def refunds_of(http: Http, capture: str, *, since: datetime) -> list[str]:
    """Find the ids of a capture's refunds, among all that the account has made since."""
    found: list[str] = []
    since, cursor = max(since, datetime.now(UTC) - SEARCHED_BACK), None
    for _ in range(MAX_PAGES):
        page = transactions(http, since=since, cursor=cursor, code=REFUND)
        found += (row.transaction_id for row in page.items if row.paypal_reference_id == capture)
        if not (cursor := page.cursor):
            break
    return [reference for reference in dict.fromkeys(found) if is_id(reference)]


def transactions(
    http: Http, *, since: datetime, cursor: str | None, code: str | None = None
) -> Page[Transaction]:
    end, width = datetime.now(UTC), WIDEST
    if cursor:
        end_at, seconds = map(int, cursor.split(":"))
        end, width = datetime.fromtimestamp(end_at, UTC), timedelta(seconds=seconds)
    if end <= since:
        return Page((), None)
    while True:
        window = _Window(http, max(since, end - width), end, code)
        first, width = window.first_page(), end - window.start
        if first and (first.total_pages <= 1 or width <= PAST_THE_LAG):
            break
        if width <= NARROWEST:
            raise Unreachable("PayPal has too many transactions in one minute to list.")
        narrower = width / (2 * first.total_pages if first else MAX_PAGES)
        width = max(narrower, PAST_THE_LAG) if width > PAST_THE_LAG else width / 2
    rest = (window.ask(page).expect(Search) for page in range(2, first.total_pages + 1))
    found = [row.transaction_info for page in (first, *rest) for row in page.transaction_details]
    found.sort(key=lambda transaction: transaction.transaction_initiation_date, reverse=True)
    following = f"{int(window.start.timestamp())}:{int(min(2 * width, WIDEST).total_seconds())}"
    return Page(tuple(found), following if window.start > since else None)
