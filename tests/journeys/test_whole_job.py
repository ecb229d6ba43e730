"""The job as a user does it: commands, a real `serve`, and HTTP."""

from benchmarks import job
from benchmarks.stack import REVIEWER, wait_until


def test_from_an_empty_home_to_verified(either_stack, sandbox):
    reviewer, case = job.do_the_job(either_stack, sandbox)

    assert [decision["by"] for decision in case["decisions"]] == [REVIEWER]
    assert case["proposal"]["legs"][0]["gateway_reference"] == sandbox.refunds()[-1].id
    assert "100.00" in reviewer.page(f"/refunds/{case['id']}/").text
    by_celery = either_stack.child("--queues=sending") is not None
    assert by_celery == ("REDIS_URL" in either_stack.settings)
    assert "Traceback" not in either_stack.log.read_text()


def test_a_stripe_key_alone_is_enough(stack, sandbox):
    charge = job.new_charge(sandbox)
    sandbox.dashboard_refund(charge, 15_000)
    sandbox.create_payment(700, email="c18@example.com")
    sandbox.add_fault("pending_then_succeeds", charge)
    agent = job.open_shop(stack, sandbox, webhooks=False)
    stack.start()

    (found,) = wait_until(lambda: agent.all("orders/", email=job.EMAIL), "the payment")
    assert (found["kind"], found["reference"], found["refundable"]) == ("payment", charge, "50.00")

    claimant = {"email": job.EMAIL, "verified_by": "signed_in"}
    case = agent.request_refund({"payment": charge, "reason": "changed_mind", "claimant": claimant})
    wait_until(lambda: len(job.paid(sandbox, charge)) == 2, "the refund")
    agent.wait_for(case, "submitted")
    sandbox.settle()  # only polling can learn of this

    agent.wait_for(case, "verified")
    assert job.paid(sandbox, charge) == [15_000, 5000]
    stack.run("verify")
