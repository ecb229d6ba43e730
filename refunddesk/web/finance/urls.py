from django.urls import path

from refunddesk.web.finance import breaks, journal, mappings, periods, reports
from refunddesk.web.finance.dashboard import views as dashboard
from refunddesk.web.finance.exports import customers, evidence, tables

urlpatterns = [
    path("", dashboard.dashboard, name="dashboard"),
    path("statements/", dashboard.statement, name="statement"),
    path("exports/", tables.exports),
    path("exports/download/", tables.download),
    path("evidence/", evidence.evidence),
    path("evidence/seal/", evidence.take_seal),
    path("evidence/seal/check/", evidence.check_seal),
    path("customer-data/", customers.customer_data),
    path("reconciliation/", reports.reconciliation, name="reconciliation"),
    path("reconciliation/reports/<int:id>/", reports.report, name="report"),
    path("reconciliation/reports/<int:id>/withdraw/", reports.withdraw, name="withdraw_report"),
    path("reconciliation/<int:id>/pull/", reports.pull, name="pull_report"),
    path("reconciliation/<int:id>/mappings/", mappings.mapping, name="new_mapping"),
    path("reconciliation/<int:id>/mappings/<slug:name>/", mappings.mapping, name="mapping"),
    path("breaks/", breaks.breaks, name="breaks"),
    path("breaks/confirm/", breaks.confirm_ticked, name="confirm_matches"),
    path("breaks/<int:id>/", breaks.one_break, name="break"),
    path("breaks/<int:id>/assign/", breaks.assign, name="assign_break"),
    path("breaks/<int:id>/match/", breaks.confirm, name="confirm_match"),
    path("periods/", periods.months, name="periods"),
    path("periods/<slug:month>/", periods.month, name="period"),
    path("journal/", journal.journal, name="journal"),
    path("account-codes/", journal.accounts, name="account_codes"),
]
