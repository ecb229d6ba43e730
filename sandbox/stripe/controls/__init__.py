"""What a test or a rehearsal can do to the account. Each method is also served over HTTP.

Amounts are in Stripe's units. A `payment` is the id of a charge or of its intent.
"""

from sandbox.stripe.controls.balance import BalanceControls
from sandbox.stripe.controls.billing import BillingControls
from sandbox.stripe.controls.keys import KeyControls
from sandbox.stripe.controls.records import RecordControls


class StripeSandbox(BillingControls, BalanceControls, KeyControls, RecordControls):
    """A Stripe test account in memory."""
