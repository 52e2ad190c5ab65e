"""Real clients, wired to the model that COURSE_MODEL names. Importing this module costs nothing."""

from typing import TYPE_CHECKING, Any

from course.model import settings

if TYPE_CHECKING:
    import anthropic
    import httpx2
    import openai

# Never looked up: the transport answers in this process.
LOCAL = "http://classroom.invalid"


def connect() -> "openai.OpenAI":
    """An `openai.OpenAI` client. The model starts by itself at the first request."""
    return openai_client(*_route(for_anthropic=False))


def connect_async() -> "openai.AsyncOpenAI":
    """An `openai.AsyncOpenAI` client, which is what pydantic-ai takes."""
    return async_openai_client(*_route(for_anthropic=False))


def connect_anthropic() -> "anthropic.Anthropic":
    """An `anthropic.Anthropic` client. It reaches Anthropic only if COURSE_MODEL names Claude."""
    return anthropic_client(*_route(for_anthropic=True))


def connect_anthropic_async() -> "anthropic.AsyncAnthropic":
    """An `anthropic.AsyncAnthropic` client, which is what pydantic-ai's AnthropicModel takes."""
    return async_anthropic_client(*_route(for_anthropic=True))


def openai_client(transport: "httpx2.BaseTransport", url: str | None = None) -> "openai.OpenAI":
    import httpx2
    import openai

    return openai.OpenAI(http_client=httpx2.Client(transport=transport), **_options(url, "/v1"))


def async_openai_client(
    transport: "httpx2.BaseTransport", url: str | None = None
) -> "openai.AsyncOpenAI":
    import openai

    return openai.AsyncOpenAI(http_client=_in_thread(transport), **_options(url, "/v1"))


def anthropic_client(
    transport: "httpx2.BaseTransport", url: str | None = None
) -> "anthropic.Anthropic":
    import anthropic
    import httpx2

    return anthropic.Anthropic(http_client=httpx2.Client(transport=transport), **_options(url, ""))


def async_anthropic_client(
    transport: "httpx2.BaseTransport", url: str | None = None
) -> "anthropic.AsyncAnthropic":
    import anthropic

    return anthropic.AsyncAnthropic(http_client=_in_thread(transport), **_options(url, ""))


def _in_thread(transport: "httpx2.BaseTransport") -> "httpx2.AsyncClient":
    import httpx2

    from course.model.transport import InThread

    return httpx2.AsyncClient(transport=InThread(transport))


def _options(url: str | None, local_path: str) -> dict[str, Any]:
    return {
        "base_url": url or LOCAL + local_path,
        "api_key": "unused",
        "max_retries": 2 if url else 0,
    }


def _route(for_anthropic: bool) -> tuple["httpx2.BaseTransport", str | None]:
    from course.model.hosted import HostedTransport
    from course.model.local.client import LocalModel
    from course.model.transport import RulebookTransport

    # While a notebook is graded every request goes the local way, where it fails at once.
    choice = settings.ClassroomModel() if settings.is_grading() else settings.choose_model()
    if isinstance(choice, settings.Hosted) and (choice.is_claude or not for_anthropic):
        find = settings.anthropic_endpoint if for_anthropic else settings.openai_endpoint
        endpoint = find(choice)
        return HostedTransport(endpoint), endpoint.url
    return RulebookTransport(LocalModel.nearest(choice)), None
