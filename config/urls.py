from django.urls import include, path

from web import health
from web.hooks import views as hooks

urlpatterns = [
    path("healthz", health.healthz),
    path("api/", include("web.api.urls")),
    path("hooks/<slug:merchant>/<slug:connection>/", hooks.receive),
    path("", include("web.desk.urls")),
]
