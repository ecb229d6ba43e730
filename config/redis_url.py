"""Puts REDIS_URL in the one form that Celery and redis-py read alike."""

from urllib.parse import parse_qsl, urlencode, urlsplit


def verifying(url: str) -> str:
    """Have a `rediss://` address check the certificate, which Celery does only when told to."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    options = dict(parse_qsl(parts.query))
    wanted = options.get("ssl_cert_reqs", "required")
    options["ssl_cert_reqs"] = wanted.lower().removeprefix("cert_")  # Celery's docs write CERT_NONE
    return parts._replace(query=urlencode(options, safe="/")).geturl()
