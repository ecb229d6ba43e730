"""Answer chargebacks and inquiries in time.

`respond` is the job that compiles the evidence, sends it and reminds finance. `actions` holds what
a person can do, and `models` the stages that a response goes through.
"""
