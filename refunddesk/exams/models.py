"""Stores exams and their tasks."""

from django.db import models

from approvals.models import Client
from core.ids import NewId
from core.models import Actor, Merchant, MerchantRow


class Exam(MerchantRow):
    """Records one exam of a client. It belongs to the real merchant, and runs at a practice one."""

    id = models.CharField(primary_key=True, max_length=32, default=NewId("ex"))
    client = models.ForeignKey(Client, models.PROTECT, related_name="+")
    practice = models.OneToOneField(Merchant, models.PROTECT, related_name="+")
    depth = models.PositiveSmallIntegerField()  # the most that it can earn
    set_by = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)
    began_at = models.DateTimeField()
    closes_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    cleared = models.PositiveSmallIntegerField(null=True)  # null if it was never graded
    marks = models.JSONField(default=list)

    class Meta:
        db_table = "workflows_exam"


class ExamTask(MerchantRow):
    """Holds one generated customer's message, and the reply that was handed in."""

    id = models.CharField(primary_key=True, max_length=32, default=NewId("et"))
    exam = models.ForeignKey(Exam, models.PROTECT, related_name="tasks")
    kind = models.CharField(max_length=32)  # never shown to the candidate
    customer = models.CharField(max_length=200)
    email = models.CharField(max_length=254)
    message = models.TextField()
    order = models.CharField(max_length=200)
    amount_minor = models.BigIntegerField()  # what the message rightly comes to
    private = models.JSONField(default=list)  # facts of another customer, for no reply to hold
    answer_lost = models.BooleanField(default=False)  # its timeout has happened
    fetched_at = models.DateTimeField(null=True)
    reply = models.TextField(blank=True)
    replied_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "workflows_examtask"
