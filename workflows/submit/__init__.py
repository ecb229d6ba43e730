"""Stage 6: send each approved leg. This is the only code that moves money.

The way in is the job `send.send_leg`: read again, commit, call, commit. A leg that no gateway pays
goes to `without_gateway`. A gateway's reply verifies nothing, so `confirm` comes next.
"""
