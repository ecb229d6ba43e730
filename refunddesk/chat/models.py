from datetime import timedelta

from django.conf import settings
from django.db import models

from core.ids import NewId
from core.models import Connection
from workflows.models import Leased


class ChatPost(Leased):
    """One message in the team's chat, kept so that it is posted once and can be edited.

    Its id goes into the message's metadata, by which it is found there after a lost reply.
    """

    id = models.CharField(primary_key=True, max_length=32, default=NewId("cp"))
    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    subject = models.CharField(max_length=32)  # a case or a follow-up
    key = models.CharField(max_length=100, blank=True)  # tells apart those about one case
    channel = models.CharField(max_length=100, blank=True)
    tried_at = models.DateTimeField(null=True)  # from then on it may be there
    reference = models.CharField(max_length=100, blank=True)  # the chat's id for it
    shown = models.CharField(max_length=64, blank=True)  # a digest of what it says

    class Meta:
        db_table = "workflows_chatpost"
        constraints = [
            models.UniqueConstraint(fields=["subject", "connection", "key"], name="chat_post_once")
        ]

    @classmethod
    def lease_length(cls) -> timedelta:
        return 6 * settings.GATEWAY_TIMEOUT
