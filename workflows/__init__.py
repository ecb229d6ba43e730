"""The path of one refund. The API, the desk and the commands all write through these stages.

1. intake     takes an order or a request, and `screening` scans the request's text
2. assess     runs every check, and reaches a verdict: issued, held or refused
3. propose    stores the checks, a proposal and its legs, and picks a reviewer
4. review     lets people decide a held case; an issued one skips this
5. approve    stores the approval, reserves the money, and queues the sending
6. submit     sends each leg to its gateway, or has a person pay it (`payouts`)
7. confirm    reads the gateway, verifies the refund, and books it

`advance` brings a case up to date at any point. Every stage changes a case through `case_file`,
queues jobs through `outbox`, and gives problems an owner through `follow_ups`. The features around
the path hear from it through `events`, and are asked through `features`.
"""
