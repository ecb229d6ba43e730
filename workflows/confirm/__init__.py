"""Reading gateways, and bringing mirror, legs and journal into line with what they show."""
