"""The forms of these pages. The workflows judge what is typed in them."""

from django import forms

from refunddesk.callbacks import endpoints
from refunddesk.notifications import email_triggers
from refunddesk.web.common.edit_forms import EditForm


class EndpointForm(EditForm):
    url = forms.CharField(label="Address", widget=forms.URLInput({"placeholder": "https://"}))
    states = forms.MultipleChoiceField(
        label="Only these states",
        choices=[(state, state) for state in endpoints.STATES],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class NewEndpointForm(EndpointForm):
    client = forms.TypedChoiceField(label="It hears of", coerce=int, required=False)


class PrefixForm(EditForm):
    callback_prefix = forms.CharField(
        label="Prefix",
        required=False,
        help_text="Such as https://n8n.example.com/webhook-waiting/. Leave it empty to allow none.",
        widget=forms.URLInput,
    )


class AutomaticMailForm(EditForm):
    events = forms.MultipleChoiceField(
        label="Email the customer when",
        choices=email_triggers.Event.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    sources = forms.MultipleChoiceField(
        label="Also for",
        choices=email_triggers.Source.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class TemplateForm(EditForm):
    subject = forms.CharField(label="Subject", widget=forms.TextInput({"dir": "auto"}))
    body = forms.CharField(label="Body", widget=forms.Textarea({"rows": 13, "dir": "auto"}))
