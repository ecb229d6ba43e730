from django.urls import path

from refunddesk.web.settings.clients import client, client_list, reports

urlpatterns = [
    path("settings/clients/", client_list.clients, name="clients"),
    path("settings/clients/new/", client_list.add, name="add_client"),
    path("settings/clients/<int:id>/", client.client, name="client"),
    path("settings/clients/<int:id>/edit/", client.change, name="edit_client"),
    path("settings/clients/<int:id>/certify/", client.certify, name="certify_client"),
    path("settings/clients/<int:id>/revoke/", client.revoke, name="revoke_client"),
    path("settings/clients/<int:id>/keys/", client.rotate, name="rotate_key"),
    path("settings/clients/keys/<int:id>/end/", client.end_key, name="end_key"),
    path("settings/pilot/", reports.pilot, name="pilot"),
    path("settings/access/", reports.access, name="access_review"),
]
