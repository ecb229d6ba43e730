from django.db import models

from core.models import Actor, MerchantRow


class Cover(MerchantRow):
    """A period in which a delegate decides with the roles and limits of someone who is away."""

    away = models.ForeignKey(Actor, models.PROTECT, related_name="+")
    delegate = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_column="stand_in_id")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()

    fixed_fields = ("away", "delegate", "starts_at")

    class Meta:
        indexes = [models.Index(fields=["merchant", "ends_at"], name="cover_by_end")]
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(away=models.F("delegate")), name="cover_by_another"
            )
        ]
