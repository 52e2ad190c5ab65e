"""Every control of every widget, then the same notebook on the next day.

The tests share one notebook. The last two stop its kernel.
"""

import json
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from course.widgets.panel import DOUBLE_CLICK_SECONDS, HOW_TO_WAKE
from course.widgets.quiz import shuffled
from course.widgets.review_file import entries
from tests.browser.driver import PATIENCE
from tests.browser.gallery import WIDGETS, Gallery

pytestmark = pytest.mark.browser
expect.set_options(timeout=PATIENCE * 1000 / 4)

NEED_NO_KERNEL = ("timeline", "board", "wire", "waterfall")
SPILLING = """widget => [...widget.querySelectorAll("*")].filter(part =>
    part.checkVisibility() && !part.closest("svg, .widget-slider, .tc-track")
    && getComputedStyle(part).overflowX == "visible" && part.clientWidth
    && part.scrollWidth > part.clientWidth + 2
).map(part => part.outerHTML.slice(0, 120))"""


@pytest.fixture(scope="module")
def gallery(lab):
    return Gallery(lab)


def button(widget, name):
    return widget.get_by_role("button", name=name, exact=True)


def press(widget, name):
    button(widget, name).click()


def pause():
    """Long enough for the next click to be no part of a double click."""
    time.sleep(DOUBLE_CLICK_SECONDS)


def expect_step(form, words):
    expect(form.locator("[aria-current=step]")).to_contain_text(words)


def test_the_form_steps_by_mouse_and_by_keyboard(gallery):
    form = gallery["form"]
    expect_step(form, "The model answers")
    assert "Is <u>this</u> text?" in form.inner_text()

    press(form, "From the start")
    expect_step(form, "Send question and tools")
    assert "call_1" not in form.inner_text()

    for key, step in [("Space", "The model asks"), ("Enter", "runs it"), ("Space", "goes back")]:
        gallery.page.keyboard.press(key)
        expect_step(form, step)
    assert "538000" in form.inner_text()
    press(form, "‹ Back")
    expect_step(form, "runs it")
    form.get_by_role("slider").press("End")
    expect_step(form, "The model answers")


def test_a_card_opens_by_keyboard_and_the_views_switch(gallery):
    form = gallery["form"]
    card = form.locator(".tc-result").first
    assert "Exact output" not in card.inner_text()
    card.locator("summary").press("Enter")
    assert '{"total": 412000}' in card.inner_text()
    views = {"JSON": "tool_call_id", "Prompt text": "<|start_of_role|>", "Cards": "2 results"}
    for view, text in views.items():
        form.get_by_role("button", name=view).click()
        expect(form.locator(".tc-stack, .tc-who").get_by_text(text).first).to_be_visible()


def test_a_broken_card_opens_on_what_was_appended(gallery):
    form = gallery["broken_form"]
    form.locator(".tc-card.tc-bad summary").first.click()
    assert '{"total_usd": 32210}' in form.inner_text()
    assert "The form cannot read this" in form.inner_text()


def test_be_the_model(gallery):
    panel = gallery["be_the_model"]
    arguments = panel.get_by_label("Arguments, as JSON")
    panel.get_by_label("Tool").select_option(index=1)
    expect(arguments).not_to_have_value('{"region": "", "month": ""}')
    panel.get_by_label("Tool").select_option(index=0)
    expect(arguments).to_have_value('{"region": "", "month": ""}')
    arguments.fill("{oops")
    press(panel, "Ask for it")
    expect(panel.get_by_role("alert")).to_contain_text("must be JSON")

    arguments.fill('{"region": "EMEA", "month": "2026-11"}')
    pause()
    button(panel, "Ask for it").dblclick()
    panel.get_by_label("Or answer the user").fill("It was 412000.")
    button(panel, "Answer").dblclick()
    expect_step(panel, "The model answers")
    assert panel.locator(".tc-call").count() == 1
    press(panel, "Start again")
    expect_step(panel, "Send question")


def test_be_the_code(gallery):
    panel = gallery["be_the_code"]
    button(panel, "Send to the model").dblclick()
    panel.get_by_label("Result of sales_total").fill("A lie")
    pause()
    assert panel.get_by_role("alert").count() == 0  # a second send would ask for the result
    button(panel, "Send to the model").dblclick()
    expect(panel).to_contain_text("It fell, I am told.")
    assert "A lie" in panel.inner_text()
    press(panel, "Start again")
    expect(panel).not_to_contain_text("A lie")


def test_the_wheel(gallery):
    wheel = gallery["wheel"]
    for name, tokens in [
        ("Take the likeliest", 1),
        ("Spin", 2),
        ("Skip to the next real choice", 3),
        ("Back", 2),
        ("Start again", 0),
        ("Take the likeliest", 1),
    ]:
        press(wheel, name)
        expect(wheel.locator(".tc-token")).to_have_count(tokens)
    wheel.get_by_label("Description of sales_total").fill("Never use this.")
    press(wheel, "Apply my edits")
    expect(wheel.locator(".tc-odds").first).to_contain_text("80.0%")
    wheel.get_by_label("Question").fill("Stock?")
    press(wheel, "Apply my edits")
    expect(wheel.locator(".tc-token")).to_have_count(0)


def test_the_schema_lab(gallery):
    lab = gallery["schema_lab"]
    refusals, definition = lab.get_by_text("Refused."), lab.get_by_label("Definition")
    press(lab, "Edit 2")
    expect(refusals).to_have_count(2)
    lab.get_by_label("Arguments").fill('{"region": "APAC", "month": "2026-11"}')
    expect(refusals).to_have_count(1)
    definition.fill(definition.input_value().replace('"APAC"', '"Asia Pacific"'))
    expect(refusals).to_have_count(2)
    press(lab, "Edit 1")
    expect(refusals).to_have_count(1)


def test_the_board_is_shown_once(gallery):
    assert gallery["board"].count() == 1
    assert "Finished: 24 of 24 runs" in gallery["board"].inner_text()


def test_the_token_budget(gallery):
    budget = gallery["budget"]
    press(budget, "Tick none")
    expect(budget).to_contain_text("for 0 tools")
    budget.get_by_role("checkbox").first.check()
    expect(budget).to_contain_text("for 1 tool:")
    budget.get_by_role("button", name="tickets:").click()
    expect(budget).to_contain_text("for 5 tools")
    press(budget, "Tick all")
    expect(budget).to_contain_text("for 20 tools")


def test_the_context_meter(gallery):
    meter = gallery["context_meter"]
    expect(meter).to_contain_text("Removed by “Last turn”")
    press(meter, "Keep everything")
    expect(meter).to_contain_text("it no longer fits in the context")
    meter.get_by_role("slider").press("Home")
    expect(meter).to_contain_text("read in 1 turn and 2 requests")
    meter.get_by_text("Each request", exact=True).click()
    expect(meter.get_by_role("rowheader", name="Turn 1")).to_have_count(2)


def test_connections(gallery):
    panel = gallery["connections"]
    for slider in panel.get_by_role("slider").all():
        slider.press("ArrowRight")
    expect(panel).to_contain_text("4 × 5 = 20 connections")


def test_a_message_on_the_wire_opens(gallery):
    gallery["wire"].get_by_text("tools/call").first.click()
    assert '"jsonrpc": "2.0"' in gallery["wire"].inner_text()


def test_a_span_opens(gallery):
    gallery["waterfall"].get_by_text("execute_tool").first.click()
    assert "Timed out." in gallery["waterfall"].inner_text()


def test_the_quiz_takes_a_click_on_an_answers_words(gallery):
    quiz = gallery["quiz"]
    for number, option in enumerate(shuffled(entries("03", "question")[0]).options):
        row = quiz.locator(".tc-option").nth(number)
        row.scroll_into_view_if_needed()
        words = row.locator(".widget-html").bounding_box()
        gallery.page.mouse.click(words["x"] + 20, words["y"] + 10)
        expect(quiz.locator(".tc-option:is(.tc-good, .tc-bad)")).to_have_count(number + 1)
        expect(row).to_contain_text("✓ Right" if option.is_right else "✗ Not this one")
    button(quiz, "Next question").dblclick()
    expect(quiz).to_contain_text("Question 2 of")
    press(quiz, "Back")
    expect(quiz).to_contain_text("Question 1 of")
    press(quiz, "Start again")
    expect(quiz).not_to_contain_text("✓ Right")
    button(quiz, "A").press("Enter")
    expect(quiz.locator(".tc-reason").first).to_be_visible()


def test_a_double_click_skips_no_flashcard(gallery):
    deck, count = gallery["flashcards"], len(entries("03", "card"))
    button(deck, "Turn it over").dblclick()
    button(deck, "Ask me again later").click()
    expect(button(deck, "Turn it over")).to_be_visible()
    assert f"{count} cards to go" in deck.inner_text()
    pause()
    press(deck, "Turn it over")
    expect(button(deck, "I knew it")).to_be_visible()
    pause()
    press(deck, "I knew it")
    expect(deck).to_contain_text(f"{count - 1} cards to go")


@pytest.mark.parametrize("width", [420, 640, 1280])
def test_nothing_spills(gallery, width):
    """420 pixels are half a laptop's screen, less the file list."""
    gallery.page.set_viewport_size({"width": width, "height": 1600})
    gallery.page.wait_for_function(
        "width => Math.abs(document.querySelector('.jp-Notebook').clientWidth - width) < 120",
        arg=width,
    )
    spills = {name: parts for name in WIDGETS if (parts := gallery[name].evaluate(SPILLING))}
    assert spills == {}
    for name in ("timeline", "board"):
        track = gallery[name].locator(".tc-track").first.bounding_box()
        assert track["width"] > 200


def violations(page):
    found = Axe().run(page, context=".tc").response["violations"]
    # ipywidgets gives a slider's handle no name, and no way to set one.
    return [
        (rule["id"], node["html"])
        for rule in found
        for node in rule["nodes"]
        if not (rule["id"] == "aria-input-field-name" and "noUi-handle" in node["html"])
    ]


@pytest.mark.parametrize(("theme", "paper"), [("Dark", "17, 17, 17"), ("Light", "255, 255, 255")])
def test_axe_finds_no_fault_in_either_theme(gallery, theme, paper):
    gallery.lab.theme(theme)
    expect(gallery["form"]).to_have_css("background-color", f"rgb({paper})")
    assert violations(gallery.page) == []


def expect_pictures(gallery):
    for name in WIDGETS:
        if name not in NEED_NO_KERNEL:
            expect(gallery[name].get_by_text(HOW_TO_WAKE)).to_be_visible()
        expect(gallery[name]).to_have_css("border-radius", "16px")
    assert "EMEA fell from $538,000 to $412,000." in gallery["form"].inner_text()
    assert "My own answer" in gallery["be_the_model"].inner_text()
    page = gallery.page.locator(".jp-Notebook").inner_text()
    assert "model not found" not in page and "Loading widget" not in page


def test_a_new_kernel_leaves_each_widgets_last_picture(gallery):
    assert HOW_TO_WAKE not in gallery.page.locator(".jp-Notebook").inner_text()
    gallery["form"].get_by_role("slider").press("Home")
    gallery["be_the_model"].get_by_label("Or answer the user").fill("My own answer")
    press(gallery["be_the_model"], "Answer")
    expect(gallery.page.locator(".tc-saved", has_text="My own answer")).to_have_count(1)
    gallery.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect_pictures(gallery)


def test_the_pictures_are_there_on_the_next_day(gallery):
    lab = gallery.lab
    lab.command("docmanager:save")
    lab.restart()
    lab.open(gallery.file)
    lab.page.get_by_text("model not found").first.wait_for(state="attached")
    expect_pictures(gallery)
    expect(gallery["wheel"].locator("svg")).to_be_visible()
    assert violations(lab.page) == []

    # As when it is dragged into a new Binder session, which does not trust it.
    notebook = json.loads((lab.folder / gallery.file).read_bytes())
    notebook["metadata"]["title"] = "Changed elsewhere"
    (lab.folder / "uploaded.ipynb").write_text(json.dumps(notebook))
    lab.open("uploaded.ipynb")
    expect_pictures(gallery)
    assert lab.page.locator(".jp-OutputArea style").count() == 0

    lab.command("notebook:run-all-cells")
    expect(button(gallery["flashcards"], "Turn it over")).to_be_visible()
