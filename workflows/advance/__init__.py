"""Bring a case up to date with our copy of the gateway's records, and with the clock.

The way in is `case.advance`, which jobs run, and most actions before they change a case. It may
verify, expire or propose the case again, or approve a return whose goods have come.
"""
