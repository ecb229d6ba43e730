"""Defines the caller behind an exam's practice key. `admit` chooses it, for every protocol."""

from refunddesk.exams.exam_session import lose_answer_once
from refunddesk.web.calls.callers import Caller
from refunds.models import Case


class ExamCandidate(Caller):
    def case_opened(self, case: Case) -> None:
        lose_answer_once(case)
