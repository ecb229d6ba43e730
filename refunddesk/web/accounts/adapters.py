"""Fits django-allauth to Refunddesk."""

import logging
import time
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import get_authentication_records
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from cryptography.fernet import InvalidToken
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from core import bulkhead
from core.errors import Forbidden, Problem
from core.models import User
from core.models.connection import cipher
from refunddesk.admin.invitations import admit_by_single_sign_on
from refunddesk.admin.people import has_two_factor
from refunddesk.restores import suspensions
from refunddesk.web.accounts.claims import verified_email

logger = logging.getLogger(__name__)

RECENT_SECONDS = 300


def provider() -> dict[str, Any] | None:
    """Return the OpenID Connect provider, if the environment names one."""
    apps = settings.SOCIALACCOUNT_PROVIDERS.get("openid_connect", {}).get("APPS", [])
    return apps[0] if apps else None


def provider_button() -> dict[str, object]:
    app = provider() or {}
    return {"provider_id": app.get("provider_id"), "provider_name": app.get("name")}


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]  # allauth has no types
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return "/"

    def get_reset_password_from_key_url(self, key: str) -> str:
        return settings.PUBLIC_URL + str(
            urlsplit(super().get_reset_password_from_key_url(key)).path
        )

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        """Mail a reset link, unless a password would let them outlast their provider account."""
        if provider() and not user.has_usable_password():
            self.send_mail("account/email/no_password", email, {})
        else:
            super().send_password_reset_mail(user, email, context)

    def send_notification_mail(
        self, template_prefix: str, user: User, *args: Any, **kwargs: Any
    ) -> None:
        """Record and announce a change of a password or a second factor."""
        what = template_prefix.rpartition("/")[2]
        record = partial(suspensions.record_login_change, user, what)
        transaction.on_commit(record)  # since it needs a transaction of its own
        super().send_notification_mail(template_prefix, user, *args, **kwargs)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Send a mail, and only log a failure, so that the page tells nothing of an address."""
        try:
            with bulkhead.waiting_on("mail"):
                super().send_mail(
                    template_prefix, email, {**context, "address": settings.PUBLIC_URL}
                )
        except OSError as error:
            logger.warning("Mail could not be sent: %r", error)

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """Ask again unless they just signed in, by their second factor if they have one."""
        if not super().is_reauthentication_required(app=app, **kwargs):
            return False
        user = self.request.user
        records = get_authentication_records(self.request, user)
        if has_two_factor(user):
            records = [record for record in records if record["method"] == "mfa"]
        return not any(time.time() - record["at"] < RECENT_SECONDS for record in records)

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        methods: list[dict[str, str]] = super().get_reauthentication_methods(user)
        if by_code := [method for method in methods if method["id"] == "mfa_reauthenticate"]:
            return by_code
        if user.is_authenticated and not methods and (app := provider()):
            url = reverse("openid_connect_login", args=[app["provider_id"]])
            return [{"id": "provider", "description": app["name"], "url": url}]
        return methods


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return cipher().decrypt(encrypted_text).decode()
        except InvalidToken:
            raise PermissionDenied(
                "Your second factor was encrypted under a key that this server no longer has."
                " Whoever runs it can restore the key, or switch two-factor sign-in off for you."
            ) from None


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """Sign in the user of the verified address, checked every time. Nobody signs up."""
        sociallogin.state["process"] = AuthProcess.LOGIN  # never "attach it to whoever is here"
        claims = sociallogin.account.extra_data
        email = verified_email(
            userinfo=claims.get("userinfo", {}), id_token=claims.get("id_token", {})
        )
        try:
            if not email:
                raise Forbidden("Your identity provider has not verified your email address.")
            if sociallogin.is_existing and sociallogin.user.email != email:
                raise Forbidden("This identity belongs to a login with another email address.")
            user = admit_by_single_sign_on(email)
        except Problem as refusal:
            raise ImmediateHttpResponse(turn_back(request, refusal.message)) from None
        if not sociallogin.is_existing:
            sociallogin.connect(request, user)
        sociallogin.user = user

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: object,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: object = None,
    ) -> None:
        if error == AuthError.CANCELLED:
            raise ImmediateHttpResponse(turn_back(request, "Signing in was cancelled."))
        raise ImmediateHttpResponse(provider_failed(request, exception))


def provider_failed(request: HttpRequest, error: Exception | None) -> HttpResponse:
    if error:  # its message can quote a token
        logger.warning("Signing in through the provider failed: %s", type(error).__name__)
    return turn_back(request, "Signing in through your identity provider failed. Try again.")


def turn_back(request: HttpRequest, why: str) -> HttpResponse:
    messages.error(request, why)
    return redirect("account_login")
