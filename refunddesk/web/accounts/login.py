"""Adapts the pages of django-allauth that need more than a template."""

from typing import Any

from allauth.account import views as account
from allauth.account.adapter import get_adapter
from allauth.account.forms import ResetPasswordForm
from allauth.account.internal.flows.login import record_authentication
from allauth.mfa.base import views as two_factor
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.views import ActivateTOTPView
from allauth.socialaccount.providers.openid_connect import views as openid
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseRedirect
from django.shortcuts import render
from requests import RequestException

from core import bulkhead
from refunddesk.web.accounts.adapters import provider_button, provider_failed
from refunddesk.web.common.pages import page

PROVIDER = "identity provider"


class Login(account.LoginView):  # type: ignore[misc]  # allauth has no types
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**super().get_context_data(**kwargs), **provider_button()}


class ResetForm(ResetPasswordForm):  # type: ignore[misc]
    def save(self, request: HttpRequest, **kwargs: Any) -> str:
        """Send one mail to any address, so that the time taken does not tell if it is known."""
        email: str = super().save(request, **kwargs)
        if not self.users:
            get_adapter().send_mail("account/email/no_login", email, {})
        return email


class ActivateTwoFactor(ActivateTOTPView):  # type: ignore[misc]
    def form_valid(self, form: Any) -> HttpResponse:
        """Switch two-factor on, and count its first code for this session only."""
        response: HttpResponse = super().form_valid(form)
        app = Authenticator.objects.get(user=self.request.user, type=Authenticator.Type.TOTP)
        app.wrap().validate_code(form.cleaned_data["code"])  # this spends it; the form does not
        record_authentication(self.request, self.request.user, "mfa")
        return response


def enter_code(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and "code" not in request.POST:
        return HttpResponseBadRequest()  # allauth would take it for a security key, which we lack
    response: HttpResponse = two_factor.authenticate(request)
    return response


@page("GET")
def no_password(request: HttpRequest) -> HttpResponse:
    return render(request, "account/no_password.html")


def to_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    """Send a person to the provider by a page, since `form-action` would block a redirect."""
    try:
        with bulkhead.waiting_on(PROVIDER):
            response: HttpResponse = openid.login(request, provider_id)
    except (RequestException, bulkhead.Stalled) as error:
        return provider_failed(request, error)
    if not isinstance(response, HttpResponseRedirect):
        return response
    onwards = render(request, "socialaccount/onwards.html", {"address": response.url})
    onwards["Refresh"] = f"0; url={response.url}"
    return onwards


def from_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        with bulkhead.waiting_on(PROVIDER):
            response: HttpResponse = openid.callback(request, provider_id)
    except (RequestException, bulkhead.Stalled) as error:
        return provider_failed(request, error)
    return response
