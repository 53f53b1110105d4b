from bot.messages import Reply
from prompts.markup import unescape


def plain_text(reply: Reply) -> str:
    return "\n".join([unescape(reply.text), *(f"{b.label}: {b.command}" for b in reply.buttons)])
