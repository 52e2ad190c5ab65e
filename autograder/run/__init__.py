"""Running a student's notebook.

In the grader:          plan -> supervisor -> a session (sandbox.py, or kernel.py without one)
Beside student code:    fork_server.py forks, confine.py shuts the doors, runner.py runs the cells,
                        detached.py hides who calls them, and guard.py reports tampering
"""
