from allauth.account import views as allauth
from django.urls import path
from django.views.decorators.cache import never_cache

from web.desk import accounts, follow_ups, outside_refunds, purchases, queue, review, search

urlpatterns = [
    path("", queue.queue, name="queue"),
    path("search/", search.search, name="search"),
    path("refunds/<slug:id>/", review.review, name="case"),
    path("refunds/<slug:id>/progress/", review.progress, name="case_progress"),
    path("refunds/<slug:id>/decide/", review.decide_case, name="decide"),
    path("refunds/<slug:id>/withdraw/", review.withdraw_case, name="withdraw"),
    path("orders/<int:id>/", purchases.order, name="order"),
    path("payments/<int:id>/", purchases.payment, name="payment"),
    path("outside-refunds/<int:id>/", outside_refunds.explain, name="outside_refund"),
    path("outside-refunds/<int:id>/link/", outside_refunds.link, name="link_refund"),
    path("follow-ups/<slug:id>/", follow_ups.follow_up, name="follow_up"),
    path("follow-ups/<slug:id>/<slug:action>/", follow_ups.act, name="follow_up_action"),
    path("merchant/", accounts.switch_merchant, name="switch_merchant"),
    path("setup/<str:token>/", accounts.set_up, name="setup"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", never_cache(allauth.logout), name="account_logout"),
    path("accounts/inactive/", never_cache(allauth.account_inactive), name="account_inactive"),
    path(
        "accounts/password/change/",
        never_cache(allauth.password_change),
        name="account_change_password",
    ),
]
