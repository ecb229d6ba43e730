"""Reports against the journal: `staging`, `importing`, `settling`, `matching`, then `breaks`.

Whatever is done for every row is one SQL statement. Python sees only the rows that disagree.
"""
