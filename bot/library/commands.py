from bot.school.command import Command

COMMANDS: tuple[Command, ...] = ()
