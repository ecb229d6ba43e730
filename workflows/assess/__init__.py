"""Stage 2: run every check on a case, price it by its policy, and reach a verdict.

The way in is `case.assess_case`. It saves nothing, and `propose` stores its `Evaluation` next.
"""
