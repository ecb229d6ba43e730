"""Read settlement reports into the rows of `rows`. `layouts.read_report` is the way in."""
