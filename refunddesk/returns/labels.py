"""A case's return label, for whoever shows or sends it."""

from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.returns.models import ReturnLabel
from refunds.models import Case


def label_pending(case: Case) -> bool:
    """Whether a message should wait for it. Once a person has to help, nothing waits."""
    buying = case.tasks.filter(
        kind=IntegrationTask.Kind.BUY_LABEL, status=IntegrationTask.Status.PENDING
    )
    return case.needs_goods and buying.exists() and label_of(case) is None


def label_of(case: Case) -> ReturnLabel | None:
    """With its `url`, `tracking_code` and `carrier`. None until it is bought, and once erased."""
    if not case.needs_goods:
        return None
    return ReturnLabel.all_merchants.filter(case=case).exclude(url="").first()
