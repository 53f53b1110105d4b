"""A pupil talking straight to the graph, with no store or channel between."""

from dataclasses import replace

from agents.conversation import Conversation
from agents.graph import take_turn
from agents.turn import Turn
from prompts import Switches, detect_language


class Dialogue:
    def __init__(self, toolkit, **turn_fields):
        offline = replace(Switches.all_on(), web_search=False)
        self.fields = {"toolkit": toolkit, "switches": offline, **turn_fields}
        self.conversation = Conversation()
        self.drafts = []

    async def says(self, text, **turn_fields):
        async def show(draft):
            self.drafts.append(draft)

        language = detect_language(text, self.conversation.language)
        fields = {"language": language, **self.fields, **turn_fields}
        taught = await take_turn(
            Turn(text=text, conversation=self.conversation, show=show, **fields)
        )
        self.conversation = taught.conversation
        return taught
