"""How much slower the model is beside one busy program for each core. Run it on an idle machine:

python benchmarks/busy_machine.py
"""

import subprocess
import sys
import time
from contextlib import ExitStack
from statistics import median

from course.cores import usable_cores
from course.toolkit import converse
from course.world import best_region, region_manager, sales_total

QUESTIONS = [
    "What did APAC sell in September 2026?",
    "Who is the manager of AMER?",
    "Which region sold the most in October 2026?",
]


def seconds(question: str) -> float:
    started = time.perf_counter()
    converse(question, [sales_total, best_region, region_manager])
    return time.perf_counter() - started


def main() -> None:
    seconds("Who manages EMEA?")  # starts the server, and has it read the tools
    idle = median(map(seconds, QUESTIONS))
    with ExitStack() as programs:
        for _ in range(usable_cores()):
            program = subprocess.Popen([sys.executable, "-c", "while True: pass"])
            programs.enter_context(program)
            programs.callback(program.kill)
        busy = median(map(seconds, QUESTIONS))
    print(f"A call and its answer: {idle:.2f} s idle, {busy:.2f} s busy, {busy / idle:.1f} times")


if __name__ == "__main__":
    main()
