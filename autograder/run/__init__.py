"""Running a student's notebook.

In the grader:          plan -> supervise -> a session (sandbox.py, or kernel.py without one)
Beside student code:    warm.py forks, confine.py shuts the doors, runner.py runs the cells
"""
