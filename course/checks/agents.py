"""The scripted model, as pydantic-ai takes one."""

from typing import Any

from course.model.scripted import ScriptedModel


def as_agent_model(script: ScriptedModel) -> Any:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    return OpenAIChatModel(
        "scripted", provider=OpenAIProvider(openai_client=script.connect_async())
    )
