"""Routes the pages of django-allauth that we use. Nobody signs up or changes their address."""

from allauth.account import views as account
from allauth.mfa.base import views as two_factor
from allauth.mfa.recovery_codes import views as recovery
from allauth.mfa.totp import views as totp
from django.urls import path, re_path
from django.views.decorators.cache import never_cache

from refunddesk.web.accounts import login, views

_PAGES = {
    "account_login": ("login/", login.Login.as_view()),
    "account_logout": ("logout/", account.logout),
    "account_inactive": ("inactive/", account.account_inactive),
    "account_reauthenticate": ("confirm/", account.reauthenticate),
    "account_change_password": ("password/change/", account.password_change),
    "account_set_password": ("password/none/", login.no_password),
    "account_reset_password": ("password/reset/", account.password_reset),
    "account_reset_password_done": ("password/reset/sent/", account.password_reset_done),
    "account_reset_password_from_key_done": (
        "password/reset/done/",
        account.password_reset_from_key_done,
    ),
    "mfa_index": ("2fa/", two_factor.index),
    "mfa_authenticate": ("2fa/code/", login.enter_code),
    "mfa_reauthenticate": ("2fa/confirm/", two_factor.reauthenticate),
    "mfa_activate_totp": ("2fa/on/", login.ActivateTwoFactor.as_view()),
    "mfa_deactivate_totp": ("2fa/off/", totp.deactivate_totp),
    "mfa_view_recovery_codes": ("2fa/recovery-codes/", recovery.view_recovery_codes),
    "mfa_generate_recovery_codes": ("2fa/recovery-codes/new/", recovery.generate_recovery_codes),
    "openid_connect_login": ("oidc/<slug:provider_id>/", login.to_provider),
    "openid_connect_callback": ("oidc/<slug:provider_id>/callback/", login.from_provider),
}

urlpatterns = [
    path("merchant/", views.switch_merchant, name="switch_merchant"),
    path("setup/<str:token>/", views.set_up, name="setup"),
    path("invitations/<slug:token>/", views.invitation, name="invitation"),
    re_path(
        r"^accounts/password/reset/key/(?P<uidb36>[0-9A-Za-z]{1,13})-(?P<key>[0-9A-Za-z-]+)/$",
        never_cache(account.password_reset_from_key),
        name="account_reset_password_from_key",
    ),
    *(
        path(f"accounts/{route}", never_cache(view), name=name)
        for name, (route, view) in _PAGES.items()
    ),
]
