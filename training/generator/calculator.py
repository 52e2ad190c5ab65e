"""Calculators, whose results are really worked out."""

import operator
from random import Random

from training.generator.dialogue import Dialogue
from training.generator.plain import small_talk
from training.generator.tools import Entry, Style, Tool, dress
from training.generator.wording import choose, phrase

OPERATIONS = {
    "add": (operator.add, "+", "+"),
    "subtract": (operator.sub, "-", "-"),
    "multiply": (operator.mul, "×", "*"),
    "divide": (operator.truediv, "÷", "/"),
}


def calculator(rng: Random) -> tuple[list[Tool], list[Dialogue]]:
    names = rng.sample(list(OPERATIONS), rng.randint(1, 4))
    by_expression = rng.random() < 0.3
    spec = rng.choice(["1..9", "1.0..9.0", "1.0..9.0"])
    if by_expression:
        parameter = ["expression", "1+1", "arithmetic expression, such as 2 * (3 + 4)"]
        entries = [Entry("(calculate|calculator|evaluate)", phrase(rng, "calculate"), [parameter])]
    else:
        pair = rng.choice(["ab", "ab", "ab", "xy", ("first", "second"), ("num1", "num2")])
        parameters = [[pair[0], spec, "first number"], [pair[1], spec, "second number"]]
        entries = [Entry(name, phrase(rng, f"{name} tool"), parameters) for name in names]
    tools = dress(rng, entries, Style.draw(rng))
    start = Dialogue(rng, phrase(rng, "calculator persona") if rng.random() < 0.3 else "")

    def number() -> float:
        whole = rng.randint(2, 10 ** rng.choice([1, 1, 2, 2, 3, 3, 4, 6]))
        return whole + 0.5 if spec != "1..9" and rng.random() < 0.08 else whole

    def step(name: str, a: float, b: float) -> tuple[tuple[str, dict[str, object]], float]:
        work, _, symbol = OPERATIONS[name]
        tool = tools[0 if by_expression else names.index(name)]
        values = [f"{a} {symbol} {b}"] if by_expression else [a, b]
        return (tool.name, dict(zip(tool.parameters, values, strict=True))), round(
            work(a, b or 1), 4
        )

    talks = [small_talk(rng, start.fork())]
    for _ in range(5):
        talk, name, a, b = start.fork(), rng.choice(names), number(), number()
        roll = rng.random()
        if name == "divide" and roll > 0.6:
            b = 0
        call, result = step(name, a, b)
        wording = phrase(rng, name, a=f"{a:,}" if rng.random() < 0.2 else a, b=b)
        worked = phrase(rng, "worked", a=a, sign=OPERATIONS[name][1], b=b, result=result)
        then, c, d = rng.choice(names), number(), number()
        if roll < 0.4 and (isinstance(result, int) or spec != "1..9"):
            order, next_step = (
                phrase(rng, f"{name} order", a=a, b=b),
                phrase(rng, f"then {then}", c=c),
            )
            talk.ask(phrase(rng, "two steps", first=order, sum=wording, second=next_step))
            second, final = step(then, result, c)
            if by_expression:
                whole = f"({call[1]['expression']}) {OPERATIONS[then][2]} {c}"
                second = (call[0], {"expression": whole})
                if rng.random() < 0.6:
                    shown = whole.replace("*", rng.choice("*×"))
                    talk = start.fork().ask(phrase(rng, "arithmetic", sum=shown))
            else:
                talk.call_raw([call]).results(talk.written({"result": result}))
            talk.call_raw([second]).results(talk.written({"result": final}))
            talk.say(phrase(rng, "the answer", result=final))
        elif roll < 0.52:
            other, more = step(then, c, d)
            talk.ask(phrase(rng, "arithmetic", sum=f"{wording} and {phrase(rng, then, a=c, b=d)}"))
            talk.call_raw([call, other]).results(
                *(talk.written({"result": x}) for x in (result, more))
            )
            both = f"{a} {OPERATIONS[name][1]} {b} = {result}"
            talk.say(f"{both}, and {c} {OPERATIONS[then][1]} {d} = {more}.")
        else:
            question = phrase(rng, "arithmetic", sum=wording)
            talk.ask(rng.choice([question, question, phrase(rng, f"{name} order", a=a, b=b) + "."]))
            talk.call_raw([call])
            if b:
                talk.results(talk.written({"result": result})).say(worked)
            else:
                error = talk.error(
                    call[0], choose(rng, "(Cannot divide by zero.|division by zero)")
                )
                talk.results(error).say(phrase(rng, "report zero", a=a))
        talks.append(talk)
    return tools, talks
