"""A dispute's response changes stage only by a transition that its stage allows."""

import pytest
from django_fsm import TransitionNotAllowed

from refunddesk.disputes.models import DisputeResponse


@pytest.mark.parametrize(
    ("fields", "move"),
    [
        ({"stage": "compiled"}, "confirm_submitted"),
        ({"stage": "submitting"}, "compile"),
        ({"stage": "submitting"}, "concede"),
        ({"stage": "submitted"}, "submit"),
        ({"stage": "submitted"}, "resume"),
        ({"stage": "conceded"}, "submit"),
        ({"stage": "compiled", "digest": ""}, "submit"),
        ({"stage": "staged", "in_review": True}, "submit"),
        ({"stage": "compiled"}, "await_review"),
    ],
)
def test_an_illegal_move_is_refused(fields, move):
    response = DisputeResponse(**{"digest": "a" * 64} | fields)
    with pytest.raises(TransitionNotAllowed):
        getattr(response, move)()
    assert response.stage == fields["stage"]


def test_the_stage_cannot_be_assigned():
    response = DisputeResponse(digest="a" * 64)
    with pytest.raises(AttributeError, match="only through a transition"):
        response.stage = "submitting"
    response.submit()
    assert response.stage == "submitting"
