"""`/bind`: a Slack channel or a Telegram group becomes a class's own."""

from sqlalchemy import Connection

from agents.outcome import Button
from bot.messages import Address, Outgoing, Reply
from bot.school import people
from bot.school.command import Command, Request, Role, in_transaction

_OFF = ("off", "关闭", "解除")


def _bind(tx: Connection, request: Request) -> list[Outgoing]:
    message, here = request.message, people.class_meeting_at(tx, request.message)
    if here and here.id not in [each.id for each in request.person.teaches]:
        raise request.refusal("classes.room_taken")
    if here and request.argument.lower() in _OFF:
        school_class, rest = here, request.argument
    else:
        school_class, rest = request.taught_class(request.argument)
    if rest.lower() in _OFF:
        people.change_class(tx, school_class, room=None)
        return request.say("classes.unbound", name=school_class.name)
    if rest or message.private:
        raise request.refusal("classes.how_to_bind")
    if here:
        people.change_class(tx, here, room=None)
    people.change_class(tx, school_class, room=message.address.chat_key)
    welcome = Reply(
        text=request.phrase("classes.bound", name=school_class.name),
        buttons=(Button(request.phrase("classes.join_button"), "/join"),),
    )
    # For the whole channel, and not in the thread of her command.
    return [Outgoing(Address(channel=message.address.channel, chat=message.address.chat), welcome)]


COMMANDS = (
    Command(
        name="bind",
        chinese="绑定",
        help="classes.bind_help",
        role=Role.TEACHER,
        handler=in_transaction(_bind),
    ),
)
