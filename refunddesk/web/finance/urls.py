from django.urls import path

from refunddesk.web.finance import breaks, journal, mappings, periods, reports

urlpatterns = [
    path("finance/reconciliation/", reports.reconciliation, name="reconciliation"),
    path("finance/reconciliation/reports/<int:id>/", reports.report, name="report"),
    path(
        "finance/reconciliation/reports/<int:id>/withdraw/",
        reports.withdraw,
        name="withdraw_report",
    ),
    path("finance/reconciliation/<int:id>/pull/", reports.pull, name="pull_report"),
    path("finance/reconciliation/<int:id>/mappings/", mappings.mapping, name="new_mapping"),
    path("finance/reconciliation/<int:id>/mappings/<slug:name>/", mappings.mapping, name="mapping"),
    path("finance/breaks/", breaks.breaks, name="breaks"),
    path("finance/breaks/confirm/", breaks.confirm_ticked, name="confirm_matches"),
    path("finance/breaks/<int:id>/", breaks.one_break, name="break"),
    path("finance/breaks/<int:id>/assign/", breaks.assign, name="assign_break"),
    path("finance/breaks/<int:id>/match/", breaks.confirm, name="confirm_match"),
    path("finance/periods/", periods.months, name="periods"),
    path("finance/periods/<slug:month>/", periods.month, name="period"),
    path("finance/journal/", journal.journal, name="journal"),
    path("finance/account-codes/", journal.accounts, name="account_codes"),
]
