from approvals.models.authority import ApiKey, Certificate, Client, DailyTotal, Limit, Permit
from approvals.models.decision import Approval, Decision
from approvals.models.submission import Attempt, Submission

__all__ = [
    "ApiKey",
    "Approval",
    "Attempt",
    "Certificate",
    "Client",
    "DailyTotal",
    "Decision",
    "Limit",
    "Permit",
    "Submission",
]
