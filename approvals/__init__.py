"""Who may authorise a refund, and the records which prove that someone did.

People:  `people` gives them roles and limits, `staff` reads those, and `quorum` counts votes.
Clients: `clients` and `keys` set them up, `bounds` says what they can be issued with no person,
         and `ceilings` shows admins the most that this can come to in a day.
Both:    `limits` stores the amounts.

The trail of one payout, in `models`, is Decision, Approval, Submission and Attempt.
"""
