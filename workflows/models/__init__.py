from workflows.models.customer_tokens import CustomerToken
from workflows.models.follow_ups import FollowUp
from workflows.models.gateway_balances import GatewayBalance
from workflows.models.jobs import Job, Leased
from workflows.models.lapsed_approvals import LapsedApproval

__all__ = ["CustomerToken", "FollowUp", "GatewayBalance", "Job", "LapsedApproval", "Leased"]
