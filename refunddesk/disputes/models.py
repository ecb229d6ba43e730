from django.db import models
from django_fsm import RETURN_VALUE

from core.models import MerchantRow
from core.states import StateField, Stateful, transition
from refunds.models import Dispute


class Stage(models.TextChoices):
    COMPILED = "compiled"
    STAGED = "staged"  # the gateway holds it, and has not passed it on
    SUBMITTING = "submitting"  # ordered; the file no longer changes
    SUBMITTED = "submitted"
    ANSWERED = "answered"  # by a person, at the gateway
    IN_REVIEW = "in_review"  # the gateway stopped asking, and not for an answer of ours
    CONCEDED = "conceded"


class DisputeResponse(Stateful, MerchantRow):
    """Our answer to one dispute, kept so that the bank gets exactly the file that was seen.

    Its text and its file hold customer details, and can be erased.
    """

    OPEN = frozenset({Stage.COMPILED, Stage.STAGED})
    BY_HAND = frozenset({Stage.ANSWERED, Stage.CONCEDED})
    AWAITED = OPEN | {Stage.SUBMITTING}
    """While the gateway's deadline still counts."""

    dispute = models.OneToOneField(
        Dispute, models.PROTECT, primary_key=True, related_name="response"
    )
    stage = StateField(max_length=16, choices=Stage.choices, default=Stage.COMPILED.value)
    round = models.PositiveSmallIntegerField(default=1)  # an inquiry can return as a chargeback
    answers_inquiry = models.BooleanField(default=False)
    in_review = models.BooleanField(default=False)  # as the gateway last showed it
    was_staged = models.BooleanField(default=False)  # or sent: the gateway's copy must stay true
    due_at = models.DateTimeField(null=True)  # of this round; an appeal brings a later one
    statement = models.TextField(blank=True)  # a person's own words, which open the file
    summary = models.TextField(blank=True)
    pdf = models.BinaryField(default=b"")
    digest = models.CharField(max_length=64, blank=True)
    refusal = models.CharField(max_length=300, blank=True)  # why the gateway did not take it
    reminders = models.PositiveSmallIntegerField(default=0)

    class Meta:
        db_table = "workflows_defence"

    @property
    def is_open(self) -> bool:
        return self.stage in self.OPEN

    def has_file(self) -> bool:
        return bool(self.digest)

    def is_asked_for(self) -> bool:
        """Say whether the gateway still asks for an answer."""
        return not self.in_review

    def is_under_review(self) -> bool:
        return self.in_review

    @transition(stage, source=[*OPEN], target=Stage.COMPILED, conditions=[has_file])
    def compile(self) -> None:
        """Take up a new file, which the gateway neither holds nor has refused."""
        self.refusal = ""

    @transition(stage, source=[*OPEN], target=Stage.STAGED)
    def confirm_staged(self) -> None: ...

    @transition(stage, source=[*OPEN], target=Stage.SUBMITTING, conditions=[has_file, is_asked_for])
    def submit(self) -> None: ...

    @transition(stage, source=Stage.SUBMITTING, target=Stage.COMPILED, conditions=[is_asked_for])
    def hold_back(self) -> None: ...

    @transition(stage, source=Stage.SUBMITTING, target=Stage.SUBMITTED)
    def confirm_submitted(self) -> None: ...

    @transition(
        stage,
        source=[*AWAITED],
        target=RETURN_VALUE(Stage.COMPILED, Stage.IN_REVIEW),
    )
    def record_refusal(self) -> Stage:
        return Stage.IN_REVIEW if self.in_review else Stage.COMPILED

    @transition(stage, source=[*OPEN], target=Stage.IN_REVIEW, conditions=[is_under_review])
    def await_review(self) -> None:
        self.refusal = ""

    @transition(stage, source=[*OPEN], target=Stage.ANSWERED, conditions=[is_asked_for])
    def mark_answered(self) -> None: ...

    @transition(stage, source=[*OPEN], target=Stage.CONCEDED, conditions=[is_asked_for])
    def concede(self) -> None: ...

    @transition(stage, source=[*BY_HAND], target=Stage.COMPILED)
    def resume(self) -> None: ...

    @transition(stage, source="*", target=Stage.COMPILED)
    def reopen(self) -> None:
        """Begin the next round, which needs a new file and new reminders."""
        self.digest, self.reminders, self.round = "", 0, self.round + 1
