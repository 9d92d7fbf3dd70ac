"""ProbLog's other tasks, and `why`."""
