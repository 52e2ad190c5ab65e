"""The platforms, with the most distinctive naming first. Canvas's can happen by chance."""

from autograder.platforms.blackboard import Blackboard
from autograder.platforms.brightspace import Brightspace
from autograder.platforms.canvas import Canvas
from autograder.platforms.moodle import Moodle

DISTINCTIVE = (Moodle(), Blackboard(), Brightspace())
CANVAS = Canvas()
PLATFORMS = (*DISTINCTIVE, CANVAS)
