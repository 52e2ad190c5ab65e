"""The instructor's side of the course: build the lessons, take hand-ins in, run them, report."""
