"""Conversations that need no tool."""

from random import Random

from training.generator.dialogue import Dialogue
from training.generator.wording import choose, phrase, sections


def small_talk(rng: Random, talk: Dialogue) -> Dialogue:
    line = rng.choice([line for lines in sections("chat.txt").values() for line in lines])
    question, answer = choose(rng, line).split(" => ")
    return talk.ask(question).say(answer)


def mental_arithmetic(rng: Random, talk: Dialogue) -> Dialogue:
    """Always the right answer, stated plainly, however large the numbers."""
    a, b = (
        rng.randint(2, top)
        for top in rng.choice([(12, 12), (25, 9), (99, 99), (999, 999), (999, 999), (9999, 999)])
    )
    name, sign, result = rng.choice([("add", "+", a + b)] + [("multiply", "×", a * b)] * 2)
    question = phrase(rng, "arithmetic", sum=phrase(rng, name, a=a, b=b))
    return talk.ask(question).say(phrase(rng, "worked", a=a, sign=sign, b=b, result=result))
