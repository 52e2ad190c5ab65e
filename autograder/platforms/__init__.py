"""One file for each learning platform: whose a file is, and how marks go back."""

from autograder.platforms.canvas import Canvas
from autograder.platforms.moodle import Moodle

CANVAS, MOODLE = Canvas(), Moodle()
PLATFORMS = (MOODLE, CANVAS)
