import ipywidgets
import pytest

import course
from course.errors import CourseError
from course.model.scripted import ScriptedModel, ask
from course.widgets import be_the_code, be_the_model
from tests.widgets.samples import SALES, press, shown, tool, visible

DIVIDE = tool("divide", a={"type": "number"}, b={"type": "number"})


async def divide_later(a, b):
    return a / b


@pytest.mark.parametrize("divide", [lambda a, b: a / b, divide_later])
def test_the_real_function_runs_and_its_errors_become_results(divide):
    panel = be_the_model("6 / 3?", [DIVIDE], {"divide": divide})
    press(panel, "Ask for it")
    assert "ZeroDivisionError" in panel.messages[-1]["content"]
    panel.arguments.value = '{"a": 6, "b": 3}'
    press(panel, "Ask for it")
    assert panel.messages[-1] == {"role": "tool", "tool_call_id": "call_2", "content": "2.0"}
    panel.answer.value = "It is two."
    press(panel, "Answer")
    assert "It is two." in shown(panel)
    assert "refuse" not in shown(panel)
    press(panel, "Start again")
    assert len(panel.messages) == 1


@pytest.mark.parametrize("typed", ["{'a': 6}", "[6, 3]", '{"a": NaN}'])
def test_bad_arguments_are_explained_and_kept(typed):
    panel = be_the_model("6 / 3?", [DIVIDE], {"divide": divide_later})
    panel.arguments.value = typed
    press(panel, "Ask for it")
    assert "The arguments must be" in shown(panel)
    assert (len(panel.messages), panel.arguments.value) == (1, typed)


def test_a_tool_without_a_function_is_named():
    with pytest.raises(CourseError, match="divide"):
        be_the_model("6 / 3?", [DIVIDE], {})


def test_typed_results_reach_the_model_and_survive_a_failed_request(monkeypatch):
    model = ScriptedModel([ask("sales_total", month="11"), ask("sales_total", month="10")], "Done.")
    monkeypatch.setattr(course, "connect", model.connect)
    panel = be_the_code("Sales?", [SALES])
    press(panel, "Send to the model")
    first, second = visible(panel.widget, ipywidgets.Textarea)
    first.value = "a lie"
    press(panel, "Send to the model")
    assert "Every call needs a result" in shown(panel)

    second.value = "42"
    monkeypatch.setattr(course, "connect", lambda: 1 / 0)
    press(panel, "Send to the model")
    assert "ZeroDivisionError" in shown(panel)

    monkeypatch.setattr(course, "connect", model.connect)
    press(panel, "Send to the model")
    assert [(r.call_id, r.text) for r in model.results] == [("call_1", "a lie"), ("call_2", "42")]
    assert "Done." in shown(panel)
    assert "ZeroDivisionError" not in shown(panel)
