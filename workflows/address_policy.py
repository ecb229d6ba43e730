"""Say which addresses this server's connections may call. `core.network` applies the rule."""

from urllib.parse import urlsplit

from django.conf import settings

from core.network import LOOPBACK, AddressPolicy, is_loopback


def serves_only_loopback() -> bool:
    """Say whether everyone who can open a page is on this machine already."""
    public_host = urlsplit(settings.PUBLIC_URL).hostname or ""
    opened = settings.EXPOSED or settings.ALLAUTH_TRUSTED_PROXY_COUNT
    return is_loopback(public_host) and not opened


def reach(*, by_operator: bool) -> AddressPolicy:
    """Return which addresses a connection may call, given who set it up."""
    return AddressPolicy(settings.PRIVATE_NETWORKS, by_operator)


def provider_reach(*, by_operator: bool) -> AddressPolicy:
    """Widen `reach` for a provider's API, which a sandbox on this machine may simulate."""
    sandboxes = LOOPBACK if serves_only_loopback() else ()
    return AddressPolicy((*settings.PRIVATE_NETWORKS, *sandboxes), by_operator)
