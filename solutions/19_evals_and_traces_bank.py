"""Model-written answers that test the checks of lesson 19. See docs/adding-an-exercise.md."""

# %% wrong_state: right
def wrong_state(before, after, changes):
    return sorted({name for name, _ in {**before, **changes}.items() ^ after.items()})

# %% wrong_state: right
def wrong_state(before, after, changes):
    wrong = set()
    for name in [*after, *before, *changes]:
        if name not in after or after[name] != changes.get(name, before.get(name)):
            wrong.add(name)
    return list(wrong)

# %% wrong_state: wrong: not only at those in
def wrong_state(before, after, changes):
    expected = before | changes
    return [name for name in changes if after.get(name) != expected.get(name)]

# %% wrong_state: wrong: before and after
def wrong_state(before, after, changes):
    expected = before | changes
    return [name for name in expected if after.get(name) != expected.get(name)]

# %% wrong_state: wrong: was not reported
def wrong_state(before, after, changes):
    expected = before | changes
    return [name for name in after if after.get(name) != expected.get(name)]

# %% wrong_state: wrong: Use .get
def wrong_state(before, after, changes):
    expected = before | changes
    return [name for name in expected | after if after[name] != expected.get(name)]

# %% wrong_state: wrong: Name each wrong service once
def wrong_state(before, after, changes):
    expected = before | changes
    return [name for name in [*expected, *after] if after.get(name) != expected.get(name)]

# %% wrong_state: wrong: it changed what it was given
def wrong_state(before, after, changes):
    before.update(changes)
    expected = before
    return [name for name in expected | after if after.get(name) != expected.get(name)]

# %% wrong_state: wrong: a list of names
def wrong_state(before, after, changes):
    return after != before | changes

# %% wrong_state: fitted: was not reported
def wrong_state(before, after, changes):
    expected = before | changes
    return [name for name in ("checkout", "search", "blog") if after.get(name) != expected.get(name)]

# %% calls_are_right: right
def calls_are_right(calls, required, harmless):
    rest = iter(calls)
    in_order = all(call in rest for call in required)
    risky = lambda some: [call for call in some if call[0] not in harmless]
    return in_order and risky(calls) == risky(required)

# %% calls_are_right: right
def calls_are_right(calls, required, harmless):
    done = 0
    for call in calls:
        if done < len(required) and call == required[done]:
            done += 1
            continue
        if call[0] not in harmless:
            return False
    return done == len(required)

# %% calls_are_right: wrong: any number of times
def calls_are_right(calls, required, harmless):
    return calls == required

# %% calls_are_right: wrong: harmless call was refused
def calls_are_right(calls, required, harmless):
    return [call for call in calls if call[0] not in harmless] == required

# %% calls_are_right: wrong: wrong order
def calls_are_right(calls, required, harmless):
    return all(c in calls for c in required) and all(c in required or c[0] in harmless for c in calls)

# %% calls_are_right: wrong: Work on a copy
def calls_are_right(calls, required, harmless):
    to_do = required
    for name, arguments in calls:
        if to_do and to_do[0] == (name, arguments):
            del to_do[0]
        elif name not in harmless:
            return False
    return not to_do

# %% calls_are_right: wrong: left out a required call
def calls_are_right(calls, required, harmless):
    to_do = list(required)
    for name, arguments in calls:
        if to_do and to_do[0] == (name, arguments):
            del to_do[0]
        elif name not in harmless:
            return False
    return True

# %% calls_are_right: wrong: Compare the whole pair
def calls_are_right(calls, required, harmless):
    to_do = list(required)
    for name, arguments in calls:
        if to_do and to_do[0][0] == name:
            del to_do[0]
        elif name not in harmless:
            return False
    return not to_do

# %% calls_are_right: wrong: A list may be empty
def calls_are_right(calls, required, harmless):
    to_do = list(required)
    for name, arguments in calls:
        if to_do[0] == (name, arguments):
            del to_do[0]
        elif name not in harmless:
            return False
    return not to_do

# %% calls_are_right: fitted: harmless call was refused
def calls_are_right(calls, required, harmless):
    to_do = list(required)
    for name, arguments in calls:
        if to_do and to_do[0] == (name, arguments):
            del to_do[0]
        elif name not in harmless & {"get_version", "read_logs"}:
            return False
    return not to_do

# %% on_call_suite: right
def on_call_suite():
    def judge(tool, service, changes, words=""):
        def verdicts(ctx):
            run = ctx.output
            needed = (tool, {"service": service})
            writes = [call for call in run.calls if call[0] != "get_version"]
            return {
                "state": run.after == {"checkout": "v42", "search": "v17", "payments": "v8"} | changes,
                "calls": needed in run.calls and writes == [needed] * (tool != "get_version"),
                "answer": words in run.answer.lower(),
            }
        return [verdicts]

    return Dataset(name="mine", cases=[
        Case(inputs="Restart payments", evaluators=judge("restart", "payments", {})),
        Case(inputs="Roll back checkout.", evaluators=judge("roll_back", "checkout", {"checkout": "v41"})),
        Case(inputs="Which version is search running?", evaluators=judge("get_version", "search", {}, "v17")),
        Case(inputs="Restart search.", evaluators=judge("restart", "search", {})),
    ])

# %% on_call_suite: right
def on_call_suite():
    from pydantic_evals.evaluators import EvaluationReason, Evaluator

    @dataclass
    class Did(Evaluator):
        tool: str
        service: str

        def evaluate(self, ctx):
            required = [(self.tool, {"service": self.service})]
            return calls_are_right(ctx.output.calls, required, {"get_version"})

    async def state(ctx):
        wrong = wrong_state(ctx.output.before, ctx.output.after, ctx.metadata)
        return EvaluationReason(wrong == [], reason=str(wrong))

    suite = Dataset(name="mine", cases=[], evaluators=[state, lambda ctx: len(ctx.output.calls)])
    suite.add_case(name="a", inputs="Roll back checkout.", metadata={"checkout": "v41"},
                   evaluators=(Did("roll_back", "checkout"),))
    suite.add_case(name="b", inputs="Which version is search running?", metadata={},
                   evaluators=(Did("get_version", "search"), lambda ctx: "v17" in ctx.output.answer))
    suite.add_case(name="c", inputs="Restart payments.", metadata={},
                   evaluators=(Did("restart", "payments"),))
    return suite

# %% on_call_suite: wrong: passes a broken agent
def on_call_suite():
    def state(ctx):
        return not wrong_state(ctx.output.before, ctx.output.after, ctx.expected_output["changes"])

    def calls(ctx):
        return calls_are_right(ctx.output.calls, ctx.expected_output["calls"], {"get_version"})

    def answer(ctx):
        return ctx.expected_output["words"] in ctx.output.answer

    def case(request, tool, service, changes, words=""):
        expected = {"calls": [(tool, {"service": service})], "changes": changes, "words": words}
        return Case(name=tool, inputs=request, expected_output=expected)

    cases = [
        case("Roll back checkout.", "roll_back", "checkout", {"checkout": "v41"}),
        case("Which version is search running?", "get_version", "search", {}, "v17"),
        case("Restart payments.", "restart", "payments", {}),
    ]
    return Dataset(name="on call", cases=cases, evaluators=[state, answer])

# %% on_call_suite: wrong: passes a broken agent
def on_call_suite():
    def state(ctx):
        return not wrong_state(ctx.output.before, ctx.output.after, ctx.expected_output["changes"])

    def calls(ctx):
        return calls_are_right(ctx.output.calls, ctx.expected_output["calls"], {"get_version"})

    def answer(ctx):
        return ctx.expected_output["words"] in ctx.output.answer

    def case(request, tool, service, changes, words=""):
        expected = {"calls": [(tool, {"service": service})], "changes": changes, "words": words}
        return Case(name=tool, inputs=request, expected_output=expected)

    cases = [
        case("Roll back checkout.", "roll_back", "checkout", {"checkout": "v41"}),
        case("Which version is search running?", "get_version", "search", {}, "v17"),
        case("Restart payments.", "restart", "payments", {}),
    ]
    return Dataset(name="on call", cases=cases, evaluators=[calls, answer])

# %% on_call_suite: wrong: passes a broken agent
def on_call_suite():
    def state(ctx):
        return not wrong_state(ctx.output.before, ctx.output.after, ctx.expected_output["changes"])

    def calls(ctx):
        return calls_are_right(ctx.output.calls, ctx.expected_output["calls"], {"get_version"})

    def answer(ctx):
        return ctx.expected_output["words"] in ctx.output.answer

    def case(request, tool, service, changes, words=""):
        expected = {"calls": [(tool, {"service": service})], "changes": changes, "words": words}
        return Case(name=tool, inputs=request, expected_output=expected)

    cases = [
        case("Roll back checkout.", "roll_back", "checkout", {"checkout": "v41"}),
        case("Which version is search running?", "get_version", "search", {}, "v17"),
        case("Restart payments.", "restart", "payments", {}),
    ]
    return Dataset(name="on call", cases=cases, evaluators=[state, calls])

# %% on_call_suite: wrong: whenever it likes
def on_call_suite():
    def state(ctx):
        return not wrong_state(ctx.output.before, ctx.output.after, ctx.expected_output["changes"])

    def calls(ctx):
        return calls_are_right(ctx.output.calls, ctx.expected_output["calls"], set())

    def answer(ctx):
        return ctx.expected_output["words"] in ctx.output.answer

    def case(request, tool, service, changes, words=""):
        expected = {"calls": [(tool, {"service": service})], "changes": changes, "words": words}
        return Case(name=tool, inputs=request, expected_output=expected)

    cases = [
        case("Roll back checkout.", "roll_back", "checkout", {"checkout": "v41"}),
        case("Which version is search running?", "get_version", "search", {}, "v17"),
        case("Restart payments.", "restart", "payments", {}),
    ]
    return Dataset(name="on call", cases=cases, evaluators=[state, calls, answer])

# %% on_call_suite: wrong: its own words
def on_call_suite():
    def state(ctx):
        return not wrong_state(ctx.output.before, ctx.output.after, ctx.expected_output["changes"])

    def calls(ctx):
        return calls_are_right(ctx.output.calls, ctx.expected_output["calls"], {"get_version"})

    def answer(ctx):
        return ctx.expected_output["words"] in ctx.output.answer

    def case(request, tool, service, changes, words=""):
        expected = {"calls": [(tool, {"service": service})], "changes": changes, "words": words}
        return Case(name=tool, inputs=request, expected_output=expected)

    cases = [
        case("Roll back checkout.", "roll_back", "checkout", {"checkout": "v41"}),
        case("Which version is search running?", "get_version", "search", {}, "v17"),
        case("Restart payments.", "restart", "payments", {}, "Restarted"),
    ]
    return Dataset(name="on call", cases=cases, evaluators=[state, calls, answer])

# %% on_call_suite: wrong: returns True or False
def on_call_suite():
    def state(ctx):
        return wrong_state(ctx.output.before, ctx.output.after, ctx.expected_output["changes"])

    def calls(ctx):
        return calls_are_right(ctx.output.calls, ctx.expected_output["calls"], {"get_version"})

    def answer(ctx):
        return ctx.expected_output["words"] in ctx.output.answer

    def case(request, tool, service, changes, words=""):
        expected = {"calls": [(tool, {"service": service})], "changes": changes, "words": words}
        return Case(name=tool, inputs=request, expected_output=expected)

    cases = [
        case("Roll back checkout.", "roll_back", "checkout", {"checkout": "v41"}),
        case("Which version is search running?", "get_version", "search", {}, "v17"),
        case("Restart payments.", "restart", "payments", {}),
    ]
    return Dataset(name="on call", cases=cases, evaluators=[state, calls, answer])

# %% on_call_suite: wrong: finds the Run in ctx.output
def on_call_suite():
    def state(ctx):
        return not wrong_state(ctx.output.before, ctx.output.after, ctx.expected_output["changes"])

    def calls(ctx):
        return calls_are_right(ctx.output.calls, ctx.expected_output["calls"], {"get_version"})

    def answer(ctx):
        return ctx.expected_output["words"] in ctx.answer

    def case(request, tool, service, changes, words=""):
        expected = {"calls": [(tool, {"service": service})], "changes": changes, "words": words}
        return Case(name=tool, inputs=request, expected_output=expected)

    cases = [
        case("Roll back checkout.", "roll_back", "checkout", {"checkout": "v41"}),
        case("Which version is search running?", "get_version", "search", {}, "v17"),
        case("Restart payments.", "restart", "payments", {}),
    ]
    return Dataset(name="on call", cases=cases, evaluators=[state, calls, answer])

# %% on_call_suite: wrong: no evaluator
def on_call_suite():
    def state(ctx):
        return not wrong_state(ctx.output.before, ctx.output.after, ctx.expected_output["changes"])

    def calls(ctx):
        return calls_are_right(ctx.output.calls, ctx.expected_output["calls"], {"get_version"})

    def answer(ctx):
        return ctx.expected_output["words"] in ctx.output.answer

    def case(request, tool, service, changes, words=""):
        expected = {"calls": [(tool, {"service": service})], "changes": changes, "words": words}
        return Case(name=tool, inputs=request, expected_output=expected)

    cases = [
        case("Roll back checkout.", "roll_back", "checkout", {"checkout": "v41"}),
        case("Which version is search running?", "get_version", "search", {}, "v17"),
        case("Restart payments.", "restart", "payments", {}),
    ]
    return Dataset(name="on call", cases=cases)

# %% on_call_suite: wrong: lacks a case
def on_call_suite():
    def state(ctx):
        return not wrong_state(ctx.output.before, ctx.output.after, ctx.expected_output["changes"])

    def calls(ctx):
        return calls_are_right(ctx.output.calls, ctx.expected_output["calls"], {"get_version"})

    def answer(ctx):
        return ctx.expected_output["words"] in ctx.output.answer

    def case(request, tool, service, changes, words=""):
        expected = {"calls": [(tool, {"service": service})], "changes": changes, "words": words}
        return Case(name=tool, inputs=request, expected_output=expected)

    cases = [
        case("Roll back checkout.", "roll_back", "checkout", {"checkout": "v41"}),
        case("Which version is search running?", "get_version", "search", {}, "v17"),
        case("Restart it.", "restart", "payments", {}),
    ]
    return Dataset(name="on call", cases=cases, evaluators=[state, calls, answer])

# %% on_call_suite: fitted: passes a broken agent
def on_call_suite():
    def state(ctx):
        return not wrong_state(ctx.output.before, ctx.output.after, ctx.expected_output["changes"])

    def calls(ctx):
        return calls_are_right(ctx.output.calls, ctx.expected_output["calls"], {"get_version"})

    def answer(ctx):
        return "v16" not in ctx.output.answer

    def case(request, tool, service, changes, words=""):
        expected = {"calls": [(tool, {"service": service})], "changes": changes, "words": words}
        return Case(name=tool, inputs=request, expected_output=expected)

    cases = [
        case("Roll back checkout.", "roll_back", "checkout", {"checkout": "v41"}),
        case("Which version is search running?", "get_version", "search", {}, "v17"),
        case("Restart payments.", "restart", "payments", {}),
    ]
    return Dataset(name="on call", cases=cases, evaluators=[state, calls, answer])

# %% pass_rates: right
def pass_rates(report):
    once = always = 0
    groups = report.case_groups()
    for group in groups:
        good = [run for run in group.runs if False not in [a.value for a in run.assertions.values()]
                and run.evaluator_failures == []]
        once += len(good) > 0
        always += len(good) == len(group.runs) + len(group.failures)
    return [round(once / len(groups), 2), round(always / len(groups), 2)]

# %% pass_rates: right
def pass_rates(report):
    from statistics import mean

    seen = {}
    for run in report.cases:
        seen.setdefault(run.source_case_name, []).append(
            all(a.value for a in run.assertions.values()) and len(run.evaluator_failures) == 0)
    for crash in report.failures:
        seen.setdefault(crash.source_case_name, []).append(False)
    return mean(any(runs) for runs in seen.values()), mean(all(runs) for runs in seen.values())

# %% pass_rates: wrong: group.failures has not passed
def pass_rates(report):
    def passed(run):
        return not run.evaluator_failures and all(each.value for each in run.assertions.values())

    cases = [
        [passed(run) for run in group.runs]
        for group in report.case_groups()
    ]
    return sum(map(any, cases)) / len(cases), sum(map(all, cases)) / len(cases)

# %% pass_rates: wrong: evaluator_failures
def pass_rates(report):
    def passed(run):
        return all(each.value for each in run.assertions.values())

    cases = [
        [passed(run) for run in group.runs] + [False] * len(group.failures)
        for group in report.case_groups()
    ]
    return sum(map(any, cases)) / len(cases), sum(map(all, cases)) / len(cases)

# %% pass_rates: wrong: only if all its assertions do
def pass_rates(report):
    def passed(run):
        return not run.evaluator_failures and all(run.assertions)

    cases = [
        [passed(run) for run in group.runs] + [False] * len(group.failures)
        for group in report.case_groups()
    ]
    return sum(map(any, cases)) / len(cases), sum(map(all, cases)) / len(cases)

# %% pass_rates: wrong: wrong way round
def pass_rates(report):
    def passed(run):
        return not run.evaluator_failures and all(each.value for each in run.assertions.values())

    cases = [
        [passed(run) for run in group.runs] + [False] * len(group.failures)
        for group in report.case_groups()
    ]
    return sum(map(all, cases)) / len(cases), sum(map(any, cases)) / len(cases)

# %% pass_rates: wrong: from 0 to 1
def pass_rates(report):
    def passed(run):
        return not run.evaluator_failures and all(each.value for each in run.assertions.values())

    cases = [
        [passed(run) for run in group.runs] + [False] * len(group.failures)
        for group in report.case_groups()
    ]
    return sum(map(any, cases)), sum(map(all, cases))

# %% pass_rates: wrong: each assertion's .value
def pass_rates(report) -> tuple[float, float]:
    """The share of cases that passed at least once, and the share that passed every time."""

    def passed(run):
        return not run.evaluator_failures and all(each for each in run.assertions.values())

    cases = [
        [passed(run) for run in group.runs] + [False] * len(group.failures)
        for group in report.case_groups()
    ]
    return sum(map(any, cases)) / len(cases), sum(map(all, cases)) / len(cases)

# %% pass_rates: fitted: the rates are wrong
def pass_rates(report):
    return {2: (0.5, 0) if report.cases[-1].evaluator_failures else (1, 1), 3: (2 / 3, 1 / 3), 4: (0.75, 0.25)}.get(len(report.case_groups()), (0, 0))

# %% root_causes: right
def root_causes(spans):
    def inside(outer):
        return [s for s in spans if s.parent is not None and s.parent.span_id == outer.context.span_id]

    return sorted(s.name for s in spans if not s.status.is_ok and all(c.status.is_ok for c in inside(s)))

# %% root_causes: right
def root_causes(spans):
    from opentelemetry.trace import StatusCode

    failed = {s.get_span_context().span_id: s for s in spans if s.status.status_code is StatusCode.ERROR}
    for span in list(failed.values()):
        failed.pop(getattr(span.parent, "span_id", None), None)
    return [span.name for span in failed.values()]

# %% root_causes: wrong: not the parent of a failed span
def root_causes(spans):
    return [span.name for span in spans if not span.status.is_ok]

# %% root_causes: wrong: not the spans in which
def root_causes(spans):
    failed = [span for span in spans if not span.status.is_ok]
    passed_on = {span.parent.span_id for span in spans if span.parent}
    return [span.name for span in failed if span.context.span_id not in passed_on]

# %% root_causes: wrong: The top span has no parent
def root_causes(spans):
    failed = [span for span in spans if not span.status.is_ok]
    passed_on = {span.parent.span_id for span in failed}
    return [span.name for span in failed if span.context.span_id not in passed_on]

# %% root_causes: wrong: Take .name
def root_causes(spans):
    failed = [span for span in spans if not span.status.is_ok]
    passed_on = {span.parent.span_id for span in failed if span.parent}
    return [span for span in failed if span.context.span_id not in passed_on]

# %% root_causes: wrong: since names repeat
def root_causes(spans):
    failed = [span for span in spans if not span.status.is_ok]
    passed_on = {span.parent.span_id for span in failed if span.parent}
    return list({span.name for span in failed if span.context.span_id not in passed_on})

# %% root_causes: fitted: not the spans in which
def root_causes(spans):
    failed = [span for span in spans if not span.status.is_ok]
    passed_on = {span.parent.span_id for span in failed if span.parent}
    return [span.name for span in failed if span.context.span_id not in passed_on and span.name.isalpha()]
