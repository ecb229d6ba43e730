name: English
decimal_mark: "."
sentences:
  review: We have received your request and a person will review it.
  answer: We need more information from you before we can decide on your request.
  received: We will handle your refund once the goods are back with us.
  shipped: We will handle your refund once your return is on its way.
  confirmed_later: A person will confirm the refund at that point.
  expected_refund: If the goods are as described, we expect to refund {amount}.
  expected_credit: If the goods are as described, we expect to give you {amount} of store credit.
  restocking_fee: That is after a restocking fee of {amount}.
  label_fee: That is after a fee of {amount} for the return label.
  deductions: That is after deductions of {amount}.
  overdue: Your return has not reached us yet. If you have not sent it, please do so soon, or your request may be closed.
  refused: We cannot make this refund as it was requested.
  rejected: We have reviewed your request and cannot approve it.
  expired: We did not complete your request in time. A person will follow it up.
  never_returned: Your return did not reach us in time, so we have closed this request.
  withdrawn: This request was withdrawn, and no refund was made for it.
  nothing_due: Your request is complete. No money was due back.
  processing: Your refund of {amount} is approved and being processed. It is not complete yet.
  unpaid: We could not pay {amount} yet. A person is arranging it.
  closed: This refund could not be completed, and has been closed.
  refund: We have refunded {amount} to your original payment method.
  some_days: Your bank may take several days to show it.
  usual_days: It usually shows within {least} to {most} working days.
  cancellation: We have released the hold of {amount} on your card. You were not charged.
  store_credit: We have recorded {amount} of store credit for you.
  manual: We have paid {amount} back to you.
subject: Your refund request for {order}
greeting: Hello,
open: There is no need to ask again.
closed: If you have questions, contact us and quote the reference below.
trace: "Your bank can find it by this number: {trace_number}"
reference: "Reference: {case}"
link: "See where it stands at any time: {link}"
send_before: "If you have not sent the goods yet, please do so before {date}."
label: "Print this label to send the goods back: {url}"
tracking: "Tracking number: {code}"
page:
  title: Your refund request
  review: Under review
  returning: Waiting for your return
  sending: Being processed
  complete: Complete
  delayed: Delayed
  declined: Not approved
  ended: Closed
  label: Open the return label
  tracking: Tracking number
  trace: Trace number
  trace_help: Your bank can find the refund by this number.
  order: Purchase
  requested: Requested on
  changed: Last change
  completed: Completed on
  reference: Reference
  private: Anyone who has this link can see this page.
  unknown: This link does not work. Check that you have all of it, or contact the shop.
  slow_down: Too many visits. Try again in a minute.
claims: >-
  refunded|reimbursed|repaid|credited|paid|money|funds|in your account
  |refund\b.{0,40}\b(issued|sent|processed|completed?|done|made|successful|arrived)
  |(issued|sent|processed|completed|made)\b.{0,30}\brefund
