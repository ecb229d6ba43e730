"""Simulators of the help desks. All have the controls of `DeskSandbox`."""

from sandbox.help_desks.desk import DeskSandbox
from sandbox.help_desks.freshdesk import FreshdeskSandbox
from sandbox.help_desks.gorgias import GorgiasSandbox
from sandbox.help_desks.intercom import IntercomSandbox
from sandbox.help_desks.zendesk import ZendeskSandbox

HELP_DESKS: dict[str, type[DeskSandbox]] = {
    "zendesk": ZendeskSandbox,
    "freshdesk": FreshdeskSandbox,
    "intercom": IntercomSandbox,
    "gorgias": GorgiasSandbox,
}
