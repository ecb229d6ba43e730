from django.urls import include, path

from web import health, hooks

urlpatterns = [
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("api/", include("web.api.urls")),
    path("hooks/<slug:merchant>/<slug:connection>/", hooks.receive),
    path("", include("web.desk.urls")),
    path("", include("web.accounts.urls")),
    path("", include("web.administration.urls")),
    path("", include("web.clients.urls")),
    path("", include("web.outgoing.urls")),
    path("", include("web.finance.urls")),
    path("", include("web.dashboard.urls")),
    path("", include("web.exports.urls")),
    path("", include("web.agents.urls")),
]
