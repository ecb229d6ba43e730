from django.urls import path

from refunddesk.web.finance.dashboard import metrics, views

urlpatterns = [
    path("finance/", views.dashboard, name="dashboard"),
    path("finance/statements/", views.statement, name="statement"),
    path("metrics", metrics.metrics),
]
