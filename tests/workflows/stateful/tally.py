"""Counts the histories, their steps, and how many of them reached each moment."""

from collections import Counter


class Tally:
    def __init__(self):
        self.histories = self.steps = 0
        self.reached = Counter()
        self._in_this_history = set()

    def saw(self, moment):
        self._in_this_history.add(moment)

    def end_history(self, steps):
        self.histories += 1
        self.steps += steps
        self.reached.update(self._in_this_history)
        self._in_this_history.clear()

    def never_reached(self, beginnings):
        return [each for each in beginnings if not any(m.startswith(each) for m in self.reached)]

    def __str__(self):
        lines = [f"{count:7}  {moment}" for moment, count in sorted(self.reached.items())]
        return "\n".join([f"{self.histories} histories, {self.steps} steps", *lines])
