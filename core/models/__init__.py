from core.models.audit import AuditEvent, AuditHead, AuditSeal
from core.models.connection import Connection
from core.models.installation import ReadCounter, SecretKeyFingerprint
from core.models.merchant import Merchant, MerchantRow, Role
from core.models.people import Actor, User

__all__ = [
    "Actor",
    "AuditEvent",
    "AuditHead",
    "AuditSeal",
    "Connection",
    "Merchant",
    "MerchantRow",
    "ReadCounter",
    "Role",
    "SecretKeyFingerprint",
    "User",
]
