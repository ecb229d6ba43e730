from django.urls import include, path

from refunddesk.web import health, webhooks

urlpatterns = [
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("api/", include("refunddesk.web.api.urls")),
    path("hooks/<slug:merchant>/<slug:connection>/", webhooks.receive),
    path("", include("refunddesk.web.desk.urls")),
    path("", include("refunddesk.web.accounts.urls")),
    path("", include("refunddesk.web.settings.urls")),
    path("", include("refunddesk.web.settings.clients.urls")),
    path("", include("refunddesk.web.settings.notifications.urls")),
    path("", include("refunddesk.web.finance.urls")),
    path("", include("refunddesk.web.finance.dashboard.urls")),
    path("", include("refunddesk.web.finance.exports.urls")),
    path("", include("refunddesk.web.agents.urls")),
]
