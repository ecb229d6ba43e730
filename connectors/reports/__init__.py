"""Settlement reports. `rows` is what they all become; `layouts.read_report` is the way in."""
