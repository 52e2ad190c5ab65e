"""One object for each way of writing a conversation down."""

from course.model.dialects import chat, messages, responses

DIALECTS = (messages.MESSAGES, responses.RESPONSES, chat.CHAT)
