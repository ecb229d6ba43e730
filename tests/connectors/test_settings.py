"""The two ways in which the manual lets a connector state its settings."""

import pytest

from connectors.connector import Account, Setting
from connectors.http import Given, base_url_setting, fields, pace_setting
from core.errors import Invalid


class AcmeSettings(fields.ConnectorSettings):
    title = "Acme"

    api_key = fields.word("API key", "From Acme.", pattern=r"ak_\w+", required=True, secret=True)
    base_url = fields.base_url("a test server")
    requests_per_second = fields.pace(10)


class Acme(fields.ConfiguredConnector[AcmeSettings]):
    settings_class = AcmeSettings

    def _build_clients(self, timeout_seconds):
        pass

    def check(self):
        self._wait_turn()
        return Account(name=self._settings.base_url, live=False)


def test_one_declaration_gives_the_form_the_values_and_the_pace():
    key = Setting(name="api_key", label="API key", help="From Acme.", required=True, secret=True)
    assert Acme.form == (key, base_url_setting("a test server"), pace_setting(10))

    turns, values = [], {"api_key": "ak_1", "base_url": "https://acme.example/"}
    acme = Acme(values | {"requests_per_second": 3}, timeout_seconds=1, pace=turns.append)
    assert (acme.check().name, turns, acme.has_webhooks) == ("https://acme.example", [3], False)
    assert AcmeSettings(values).requests_per_second == 10
    assert "ak_1" not in repr(AcmeSettings(values))


def test_the_first_bad_setting_in_the_form_is_named_and_not_repeated():
    with pytest.raises(Invalid) as refusal:
        AcmeSettings({"requests_per_second": 0, "api_key": "hunter2"})
    assert refusal.value.field == "api_key"
    assert "hunter2" not in str(refusal.value)


def test_a_form_that_is_listed_by_hand_is_read_with_given():
    form = (Setting(name="key", label="Key", help="From Acme.", required=True), pace_setting(10))
    given = Given({"key": " k1 "}, form, title="Acme")
    assert (given.word("key"), given.requests_per_second(default=10)) == ("k1", 10)
    with pytest.raises(Invalid, match="Acme's settings are key, requests_per_second"):
        Given({"colour": "red"}, form, title="Acme")
