"""The state machines refuse by themselves what the stages never ask of them."""

import pytest
from django.db import IntegrityError, transaction
from django_fsm import TransitionNotAllowed, can_proceed

from refunds.models import Case, Leg
from workflows.case_file import open_case

PAYING = {"submitted", "verified", "failed"}


def stored(case):
    return Case.all_merchants.get(pk=case["id"])


@pytest.mark.parametrize("state", ["proposed", "waiting", "expired", "rejected", "withdrawn"])
def test_a_case_that_was_not_approved_cannot_reach_a_paying_state(state):
    case = Case(state=state)
    assert {move.target for move in case.get_available_state_transitions()} & PAYING == set()


def test_no_edge_leads_from_an_undecided_state_to_sending():
    for model, sending in ((Case, {"submitted"}), (Leg, {"sending", "submitted"})):
        moves = model._meta.get_field("state").get_all_transitions(model)
        sources = {str(move.source) for move in moves if move.target in sending}
        assert "approved" in sources
        assert not sources & {"proposed", "waiting", "void"}


def test_approving_needs_a_stored_approval_and_a_reservation(shop):
    held = stored(shop.request(shop.sell(), reason="no_such_reason"))
    assert held.state == "proposed"
    held.owed_minor = held.proposal.amount_minor
    assert not can_proceed(held.approve)

    issued = stored(shop.request(shop.sell()))
    assert can_proceed(Case(state="proposed", proposal=issued.proposal, owed_minor=1).approve)
    assert not can_proceed(Case(state="proposed", proposal=issued.proposal).approve)


def test_submitting_needs_the_reservation():
    assert can_proceed(Case(state="approved", owed_minor=100).submit)
    assert not can_proceed(Case(state="approved").submit)


@pytest.mark.also_sqlite
def test_a_case_is_verified_only_once_its_stored_legs_add_up(shop):
    case = stored(shop.request(shop.sell()))
    case.submit()
    for paid_minor in (0, case.owed_minor - 1, case.owed_minor + 1):
        with pytest.raises(TransitionNotAllowed):
            case.verify(paid_minor)

    case.verify(case.owed_minor)  # though no stored leg is verified
    with pytest.raises(IntegrityError, match="needs verified legs"), transaction.atomic():
        case.save()


def test_a_leg_is_verified_only_once_it_is_booked():
    assert not can_proceed(Leg(state="submitted", kind="refund").verify)
    assert can_proceed(Leg(state="submitted", kind="refund", entry_id=1).verify)
    assert can_proceed(Leg(state="submitted", kind="cancellation").verify)


def test_a_case_is_never_saved_in_a_state_that_its_legs_contradict(shop):
    case = stored(shop.request(shop.sell()))
    with pytest.raises(ValueError, match="conclude"), open_case(case) as file:  # noqa: PT012
        (leg,) = file.legs("approved")
        file.move_leg(leg, leg.send)
    assert [leg.state for leg in case.legs.all()] == ["approved"]
