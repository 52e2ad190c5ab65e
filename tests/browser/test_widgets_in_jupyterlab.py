import pytest

from tests.widgets.samples import PARALLEL, SALES

pytestmark = pytest.mark.browser

FORM, BOARD, ROLEPLAY = range(1, 4)


@pytest.fixture(scope="module")
def notebook(lab):
    messages = [{"role": "user", "content": "Is <u>this</u> text?"}, *PARALLEL[1:]]
    lab.run(
        f"from course.widgets import *\nmessages, tools = {messages!r}, {[SALES]!r}",
        "form(messages, tools)",
        "evaluation_board({'always': lambda: True}, runs=3)",
        "be_the_model('Sales?', tools, {'sales_total': print})",
    )
    lab.widget(ROLEPLAY).wait_for()
    return lab


def wait_for_step(form, words):
    form.locator("[aria-current=step]", has_text=words).wait_for()


def test_the_form_steps_by_mouse_and_by_keyboard(notebook):
    form = notebook.widget(FORM)
    wait_for_step(form, "The model answers")
    assert "Is <u>this</u> text?" in form.inner_text()

    form.get_by_role("button", name="From the start").click()
    wait_for_step(form, "Send question and tools")
    assert "call_1" not in form.inner_text()

    for key, step in [("Space", "The model asks"), ("Enter", "runs it"), ("Space", "goes back")]:
        notebook.page.keyboard.press(key)
        wait_for_step(form, step)
    assert "538000" in form.inner_text()
    form.get_by_role("slider").press("ArrowRight")
    wait_for_step(form, "The model answers")


def test_a_card_opens_by_keyboard_and_the_views_switch(notebook):
    form = notebook.widget(FORM)
    card = form.locator(".tc-result").first
    assert "Exact output" not in card.inner_text()
    card.locator("summary").press("Enter")
    assert '{"total": 412000}' in card.inner_text()
    for view, text in [
        ("JSON", "tool_call_id"),
        ("Prompt text", "<|start_of_role|>"),
        ("Cards", "call_2"),
    ]:
        form.get_by_role("button", name=view).click()
        form.get_by_text(text).first.wait_for()


def test_the_board_is_shown_once(notebook):
    assert notebook.widget(BOARD).count() == 1
    assert "Finished: 3 of 3 runs" in notebook.widget(BOARD).inner_text()


def test_an_error_in_a_callback_is_shown_in_the_widget(notebook):
    panel = notebook.widget(ROLEPLAY)
    panel.get_by_label("Arguments, as JSON").fill("{oops")
    panel.get_by_role("button", name="Ask for it").click()
    assert "must be JSON" in panel.get_by_role("alert").inner_text()


def test_the_form_follows_the_theme(notebook):
    def paper():
        return notebook.widget(FORM).evaluate("form => getComputedStyle(form).backgroundColor")

    light = paper()
    notebook.theme("Dark")
    assert (light, paper()) == ("rgb(255, 255, 255)", "rgb(17, 17, 17)")
