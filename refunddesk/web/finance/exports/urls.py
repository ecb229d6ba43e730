from django.urls import path

from refunddesk.web.finance.exports import customers, evidence, tables

urlpatterns = [
    path("finance/exports/", tables.exports),
    path("finance/exports/download/", tables.download),
    path("finance/evidence/", evidence.evidence),
    path("finance/evidence/seal/", evidence.take_seal),
    path("finance/evidence/seal/check/", evidence.check_seal),
    path("finance/customer-data/", customers.customer_data),
]
