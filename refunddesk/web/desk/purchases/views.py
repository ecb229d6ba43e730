"""Shows an order or a payment, and requests a refund of it."""

from datetime import datetime

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from core.errors import Conflict, Invalid, Unavailable
from core.models import Actor
from core.roles import STAFF, require_role
from policies import versions
from policies.document import Policy
from policies.facts import Sale
from refunddesk.web.common import words
from refunddesk.web.common.forms import posted
from refunddesk.web.common.pages import find, missing_role, page, show
from refunddesk.web.desk.parts import balances
from refunddesk.web.desk.purchases.request_form import RequestForm
from refunds.context import RefundContext
from refunds.models import Case, Order, Payment
from workflows.intake.refund_requests import quote, request_refund
from workflows.intake.request_document import RequestDocument


@page("GET", "POST")
def order(request: HttpRequest, id: int) -> HttpResponse:
    order, person = find(request, Order, id)
    context = balances.read_context(order, None)
    policy = _policy(person, context.sale, order.placed_at)
    return _purchase(request, person, order, context, policy, {"order": order.reference})


@page("GET", "POST")
def payment(request: HttpRequest, id: int) -> HttpResponse:
    payment, person = find(request, Payment, id)
    if payment.same_as_id:
        return redirect("payment", payment.same_as_id)
    if not payment.currency:
        raise Http404
    sale = payment.order.sale if payment.order else None
    policy = _policy(person, sale, sale.placed_at if sale else payment.paid_at)
    target = {"payment": payment.reference, "connection": payment.connection.name}
    return _purchase(request, person, payment, balances.read_context(None, id), policy, target)


def _policy(person: Actor, sale: Sale | None, purchased_at: datetime) -> Policy | None:
    return versions.rules_of(versions.for_purchase(person.merchant, sale, paid_at=purchased_at))


def _purchase(
    request: HttpRequest,
    person: Actor,
    purchase: Order | Payment,
    purchase_context: RefundContext,
    policy: Policy | None,
    target: dict[str, str],
) -> HttpResponse:
    data = posted(request)
    form = RequestForm(data, context=purchase_context, currency=purchase.currency, policy=policy)
    if data is not None and "quote" in data:
        return _quote(request, form, target, person)
    if form.is_valid() and (case := _request(form, target, person)):
        return redirect("case", case.pk)
    context = {
        "order" if isinstance(purchase, Order) else "payment": purchase,
        "customer": words.customer_of(purchase),
        "payments": balances.sums_of(purchase_context),
        "cases": balances.cases_in(purchase_context),
        "form": form,
        "missing_role": missing_role(person, *STAFF),
        "self_approval": bool(policy and policy.approval.self_approval),
    }
    return show(request, person, "desk/purchases/purchase.html", context)


def _quote(
    request: HttpRequest, form: RequestForm, target: dict[str, str], person: Actor
) -> HttpResponse:
    """Render the quote that follows the form as it is filled in. It creates no case."""
    require_role(person, *STAFF)
    context: dict[str, object] = {"form": form}
    try:
        if form.is_valid():
            answer = quote(RequestDocument.read(target | form.asked()), by=person)
            context |= {
                "proposal": answer.proposal,
                "breakdown": words.breakdown(answer.proposal),
                "remarks": answer.evaluation.remarks,
            }
    except (Invalid, Unavailable) as problem:
        context["remarks"] = [problem.message]
    return render(request, "desk/purchases/quote.html", context)


def _request(form: RequestForm, target: dict[str, str], person: Actor) -> Case | None:
    try:
        document = RequestDocument.read(target | form.asked())
        return request_refund(document, key=str(form.cleaned_data["key"]), by=person)[0]
    except Conflict:
        form.renew_key()
        form.add_error(
            None,
            "This form already made another request, listed under Cases."
            " Send it again only if you mean to make a second one.",
        )
    except (Invalid, Unavailable) as problem:
        form.add_error("amount" if problem.field == "amount" else None, problem.message)
    return None
