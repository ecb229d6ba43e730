"""Word what a quote tells the customer and the requester. Only a clean one names an amount."""

from policies.versions import return_window
from policies.wording import counted
from refunddesk.presentation import case_wording, languages
from refunds.models import Verdict
from workflows.intake.refund_requests import Quote


def next_step(quote: Quote, how_to_request: str) -> str:
    """Tell the requester what to do next. `how_to_request` is such as "request it"."""
    go_ahead = f"If the customer agrees, {how_to_request} with the same arguments."
    evaluation = quote.evaluation
    if evaluation.verdict == Verdict.REFUSED:
        return "Do not request this. The failed checks say what is wrong."
    if evaluation.verdict == Verdict.ISSUED:
        return go_ahead
    if _asks_for_goods(quote):
        then = "a person approves it" if _needs_person(quote) else "it is paid by itself"
        return f"{go_ahead} They are asked for the goods, and after those {then}."
    return "You can request it, and a person will decide. Promise nothing."


def customer_message(quote: Quote) -> str:
    return f"{_outlook(quote)} Nothing has been requested yet."


def _outlook(quote: Quote) -> str:
    evaluation, proposal = quote.evaluation, quote.proposal
    english = languages.named(languages.ENGLISH)
    if evaluation.verdict == Verdict.REFUSED:
        return "We cannot make this refund as described."
    if proposal and evaluation.verdict == Verdict.ISSUED:
        amount = f"{proposal.amount.amount} {proposal.currency}"
        fees = case_wording.spoken(case_wording.fee_facts(proposal), english)
        return f"As things stand, you would get back {amount}. {fees}".rstrip()
    if proposal and _asks_for_goods(quote):
        days = return_window(evaluation.policy, proposal.case.ask.reason).days
        facts = [
            case_wording.Fact(evaluation.waiting_for),
            *case_wording.price_facts(proposal, quote.legs, needs_person=_needs_person(quote)),
        ]
        time = f"You would have {counted(days, 'day')} to send the goods back."
        return f"{time} {case_wording.spoken(facts, english)}"
    return "A person would have to review this request."


def _asks_for_goods(quote: Quote) -> bool:
    return bool(
        quote.proposal and quote.evaluation.waiting_for and not quote.evaluation.decide_first
    )


def _needs_person(quote: Quote) -> bool:
    return case_wording.needs_authority(quote.evaluation.checks)
