# Plans paid in advance. Give each order line its period.
name: subscriptions
effective_from: 2020-01-01

reasons:
  cancellation:
    prorate: daily
    backdate_days: 3
    cancel_subscription: true
  early_termination:
    prorate: monthly
    notice_days: 30
    backdate_days: 0
    early_termination_fee: 10%
    cancel_subscription: true
  unwanted_renewal:
    window_days: 7
    window_from: purchase
    cancel_subscription: true
  duplicate_charge:
    duplicate_payment: {within_hours: 72}
  outage:
    amount_only: {max: ["50.00 USD"], max_per_order: ["50.00 USD"]}

approval:
  rules:
    - name: large
      when: {amount_over: ["500.00 USD"]}
      require: [{role: reviewer}, {role: finance}]

risk:
  lookalike_hours: 24
  max_per_reason_per_year: {unwanted_renewal: 1}
  max_chargebacks: 0
