from connectors.connector import Account
from connectors.slack import SlackChat
from sandbox.slack import SlackSandbox


def test_the_stand_in_is_no_live_workspace():
    with SlackSandbox() as slack:
        chat = SlackChat(slack.settings, timeout_seconds=5, pace=lambda rate: None)
        assert chat.check() == Account(name="T0SANDBOX", live=False)
