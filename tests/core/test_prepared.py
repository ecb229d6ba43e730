"""A prepared query answers as the ORM does, whatever it was first asked."""

from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from core.models import Merchant
from core.prepared import MAX_ITEMS, prepared
from tests.model_factories import MerchantFactory

pytestmark = pytest.mark.also_sqlite


def _merchants(slugs, ids, since):
    named = Q(slug__in=slugs) | Q(pk__in=ids)
    return Merchant.objects.filter(named, created_at__gte=since).order_by("-pk")


def test_it_gives_the_same_rows_for_lists_of_any_length(db):
    now, fast = timezone.now(), prepared(_merchants)
    made = [
        MerchantFactory(slug=f"m{n}", created_at=now + timedelta(hours=n), customer_mail=[n])
        for n in range(MAX_ITEMS + 3)
    ]
    for hours in (0, 2):
        for count in (0, 1, 2, MAX_ITEMS, MAX_ITEMS + 1):
            for ids in ([], [made[-1].pk]):
                asked = (
                    [m.slug for m in made[hours:][:count]],
                    ids,
                    now + timedelta(hours=hours * 2),
                )
                found, expected = fast(*asked), _merchants(*asked)
                assert [(m.pk, m.created_at, m.customer_mail) for m in found] == [
                    (m.pk, m.created_at, m.customer_mail) for m in expected
                ]
    assert len(fast(["m0", "m1' OR 1=1 --"], [], now)) == 1


@pytest.mark.postgres
def test_a_lock_still_needs_a_transaction(transactional_db):
    locked = prepared(lambda pk: Merchant.objects.select_for_update().filter(pk=pk))
    with transaction.atomic():
        assert locked(0) == []
    with pytest.raises(transaction.TransactionManagementError):
        locked(0)


@pytest.mark.postgres
def test_a_statement_may_have_more_values_than_postgresql_binds(db):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT %s, 1 IN (1{', %s' * 65_535})", ["it's 100%s", *[None] * 65_535])
        assert cursor.fetchone() == ("it's 100%s", True)
