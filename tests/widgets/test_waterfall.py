import re

import pytest
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.trace import SpanContext, Status, StatusCode

from course.errors import CourseError
from course.widgets import waterfall
from tests.widgets.samples import words


def span(name, number, parent, start, end, error=None, trace=1, **attributes):
    return ReadableSpan(
        name,
        SpanContext(trace, number, is_remote=False),
        parent and SpanContext(trace, parent, is_remote=False),
        attributes=attributes,
        status=Status(StatusCode.ERROR, error) if error else Status(),
        start_time=int(start * 1e9),
        end_time=int(end * 1e9),
    )


def drawn(*spans):
    return waterfall(spans)._repr_html_()


def rows(html):
    return [words(row) for row in re.findall(r"<summary.*?</summary>", html)]


def test_each_span_stands_under_its_parent_at_its_own_time():
    html = drawn(
        span("query", 4, 2, 12.5, 13, error="Timed out."),
        span("second", 3, 1, 12, 14, **{"gen_ai.operation.name": "chat"}),
        span("first", 2, 1, 11, 13),
        span("run", 1, None, 10, 14),
    )
    assert rows(html) == [
        "run 4.00 s",
        "↳ first 2.00 s",
        "↳ query ✗ failed, 0.50 s",
        "↳ second model 2.00 s",
    ]
    assert "left:62.50%;width:12.50%" in html and "Timed out." in html


def test_each_trace_has_its_own_scale_and_an_orphan_is_kept():
    html = drawn(span("one", 1, None, 1, 2), span("two", 2, 99, 500, 500, trace=2))
    assert rows(html) == ["one 1.00 s", "two 0.00 s"]
    assert "left:0.00%;width:100.00%" in html


def test_what_a_span_holds_stays_text():
    markup = "<script>x</script>"
    html = drawn(span(markup, 1, None, 1, 2, error=markup, **{markup: markup * 999}))
    assert "<script>" not in html and words(html).count(markup) > 3 and len(words(html)) < 1000


def test_no_spans_and_things_that_are_no_spans():
    assert "Nothing yet" in drawn()
    for wrong in (None, "text", [{}], [ReadableSpan("unfinished", start_time=1)]):
        with pytest.raises(CourseError, match="get_finished_spans"):
            waterfall(wrong)
