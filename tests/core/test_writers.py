from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import connection, transaction

from core.models import Merchant
from refunddesk.admin.merchants import add_merchant


def test_writers_wait_their_turn_even_with_no_time_to_retry(transactional_db):
    pk = add_merchant("default").pk

    def write(number):
        try:
            if connection.vendor == "sqlite":
                connection.cursor().execute("PRAGMA busy_timeout = 0")
            for _ in range(20):
                with suppress(KeyError), transaction.atomic():
                    merchant = Merchant.objects.select_for_update().get(pk=pk)
                    merchant.timezone = merchant.timezone[1:] + merchant.timezone[0]
                    merchant.save()
                    if number % 2:
                        raise KeyError
                Merchant.objects.filter(pk=pk).update(currency="EUR")
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert Merchant.objects.get().timezone == "TCU"  # turned 40 times
