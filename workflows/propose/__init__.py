"""Store an assessment as a proposal with legs, and give it to a reviewer."""
