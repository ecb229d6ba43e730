name: standard
effective_from: 2020-01-01

reasons:
  changed_mind: {window_days: 30, order_status: [delivered], restocking_fee: 10%}
  defective: {window_days: 365, shipping: always}
  wrong_size: {window_days: 30, wait_for: received}
  duplicate_charge:
    duplicate_payment: {within_hours: 72}
  goodwill:
    amount_only: {max: ["25.00 USD"]}

approval:
  expires_after: 48h
  rules:
    - name: large
      when: {amount_over: ["500.00 USD"]}
      require: [{role: reviewer}, {role: finance}]
