from django.urls import path

from refunddesk.web.portal import status
from refunddesk.web.settings.notifications import callbacks, deliveries, templates

urlpatterns = [
    path("settings/callbacks/", callbacks.overview, name="callbacks"),
    path("settings/callbacks/prefixes/<int:id>/", callbacks.prefix, name="callback_prefix"),
    path("settings/callbacks/deliveries/<slug:id>/", deliveries.delivery, name="delivery"),
    path("settings/callbacks/<slug:id>/", deliveries.endpoint, name="endpoint"),
    path("settings/callbacks/<slug:id>/<slug:action>/", deliveries.act, name="endpoint_action"),
    path("settings/messages/", templates.overview, name="message_templates"),
    path("settings/messages/<slug:code>/<slug:state>/", templates.edit, name="message_template"),
    path("refunds/<slug:id>/messages/send/", templates.tell_customer, name="tell_customer"),
    path("status/<slug:token>/", status.status_page, name="status_page"),
]
