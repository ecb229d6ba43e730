# For a pilot: every amount is worked out, and a person approves every refund.
name: recommendation_only
effective_from: 2020-01-01

reasons:
  changed_mind: {window_days: 30, shipping: never}
  defective: {window_days: 365, shipping: always, allow_final_sale: true}
  never_received: {window_days: 60, allow_final_sale: true}
  cancelled_order: {order_status: [pending, cancelled], allow_final_sale: true}
  duplicate_charge:
    duplicate_payment: {within_hours: 72}
  goodwill:
    amount_only: {}

approval:
  rules:
    - name: every_refund
      require: [{role: reviewer}]

risk:
  lookalike_hours: 24
  contradicted_by_delivery: [never_received]
