"""Rows that are read together are what the ORM reads, one table at a time."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from core.batched_reads import Rows, load_together
from core.models import Merchant
from refunds.models import Case
from tests.model_factories import MerchantFactory

pytestmark = pytest.mark.also_sqlite

PATH_APPS = ("approvals", "core", "ledger", "policies", "refunds", "workflows")


def fields_of(row):
    values = (getattr(row, field.attname) for field in row._meta.concrete_fields)
    return [(type(value), value) for value in values]


def test_every_field_of_a_paid_refund_reads_as_the_orm_reads_it(shop):
    words = 'She said "ça coûte 100%s" \\ \U0001f600'
    shop.approve(shop.hold(shop.sell(), customer_statement=words, metadata={"a": [1, None]}))
    shop.work()
    models = [
        model
        for app in PATH_APPS
        for model in apps.get_app_config(app).get_models()
        if model._base_manager.exists()
    ]
    found = {model: Rows(model, "1 = 1") for model in models}

    load_together(*found.values())

    assert len(models) > 20
    for model, rows in found.items():
        expected = sorted(model._base_manager.all(), key=lambda row: row.pk)
        assert [*map(fields_of, rows)] == [*map(fields_of, expected)], model


def test_related_rows_come_with_it_or_are_known_to_be_missing(shop, django_assert_num_queries):
    issued, held = shop.request(shop.sell(), units=1), shop.hold(shop.sell())
    related = ("owner", "requester__client", "proposal__approval")
    rows = [Rows(Case, "id = %s", case["id"], related=related) for case in (issued, held)]

    with django_assert_num_queries(1):
        load_together(*rows)
        one, other = (each.get() for each in rows)
        assert (one.owner, one.proposal.approval.source) == (None, "client")
        assert (other.owner.name, hasattr(other.proposal, "approval")) == (held["owner"], False)
        assert one.requester.client.depth == 4


def test_values_stay_values_and_lists_may_have_any_length(db):
    now = timezone.now()
    for n in range(3):
        MerchantFactory(slug=f"m{n}", created_at=now + timedelta(hours=n))

    def found(slugs, since=now):
        rows = Rows(Merchant, "slug IN %s AND created_at >= %s", slugs, since, only=("slug",))
        return [merchant.slug for merchant in rows]

    assert found([]) == []
    assert found({"m2", "m0"}) == ["m0", "m2"]
    assert found(["m0", "m1' OR 1=1 --", "%s"]) == ["m0"]
    assert found(["m0", "m1"], since=now + timedelta(microseconds=1)) == ["m1"]


@pytest.mark.postgres
def test_a_statement_may_have_more_values_than_postgresql_binds(db):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT %s, 1 IN (1{', %s' * 65_535})", ["it's 100%s", *[None] * 65_535])
        assert cursor.fetchone() == ("it's 100%s", True)
