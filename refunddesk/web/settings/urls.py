from django.urls import include, path

from refunddesk.web.settings import (
    connections,
    drafts,
    history,
    overview,
    people,
    policy,
    rails,
    restore,
)

_settings = [
    path("", overview.overview, name="settings"),
    path("halt/", overview.halt, name="halt"),
    path("resume/", overview.resume, name="resume"),
    path("restore/", restore.restore, name="restore"),
    path("test-mail/", overview.test_mail, name="test_mail"),
    path("people/", people.people, name="people"),
    path("people/<int:id>/", people.member, name="member"),
    path("people/<int:id>/remove/", people.remove_member, name="remove_member"),
    path("people/invitations/<slug:id>/resend/", people.send_again, name="resend_invitation"),
    path("people/invitations/<slug:id>/revoke/", people.revoke, name="revoke_invitation"),
    path("connections/", connections.connections, name="connections"),
    path("connections/new/<slug:kind>/", connections.add, name="add_connection"),
    path("connections/<int:id>/", connections.change, name="connection"),
    path("connections/<int:id>/test/", connections.test, name="test_connection"),
    path("connections/<int:id>/webhook/", connections.register_webhook, name="register_webhook"),
    path("connections/<int:id>/disconnect/", connections.disconnect, name="disconnect"),
    path("rails/", rails.rails, name="rails"),
    path("policy/", policy.policies, name="policy"),
    path("policy/first/", policy.publish_first, name="first_policy"),
    path("policy/versions/<int:id>/", policy.version, name="policy_version"),
    path("policy/versions/<int:id>/revise/", drafts.revise, name="revise_policy"),
    path("policy/drafts/", drafts.start, name="start_draft"),
    path("policy/drafts/<slug:id>/", drafts.edit, name="draft"),
    path("policy/drafts/<slug:id>/autosave/", drafts.autosave, name="autosave_draft"),
    path("policy/drafts/<slug:id>/preview/", drafts.preview, name="draft_preview"),
    path("policy/drafts/<slug:id>/backtest/", drafts.backtest, name="draft_backtest"),
    path("policy/drafts/<slug:id>/publish/", drafts.publish, name="publish_draft"),
    path("policy/drafts/<slug:id>/discard/", drafts.discard, name="discard_draft"),
    path("history/", history.history, name="settings_history"),
]

urlpatterns = [path("settings/", include(_settings))]
