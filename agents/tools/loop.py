"""The bounded loop in which the model may search again in its own words, or calculate."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool

from agents.outcome import Source
from agents.tools.calculator import CalculatorError, Number, calculate, in_figures
from agents.tools.lookup import Lookup
from model.errors import ModelError
from prompts import phrase

ToolName = Literal["search_library", "search_web", "calculator"]

MOST_ROUNDS = 3
MOST_TOKENS = 80
CALLS_A_ROUND = 2
LONGEST_KEYWORDS = 120


@dataclass(frozen=True)
class Calculation:
    expression: str
    value: Number


@dataclass
class ToolLoop:
    lookup: Lookup
    found: list[Source] = field(default_factory=list)
    calculations: list[Calculation] = field(default_factory=list)
    _tools: dict[str, BaseTool] = field(default_factory=dict)

    async def run(self, prompt: Sequence[BaseMessage], names: Sequence[ToolName]) -> None:
        """Ends once something is found, no tool is left, or the model stops or repeats itself.

        Passages never go back to the model here, so nothing in them can steer a tool.
        """
        self._tools = {name: self._tool(name) for name in names}
        model, messages = self.lookup.turn.toolkit.model, list(prompt)
        made: list[tuple[str, object]] = []
        for _ in range(MOST_ROUNDS):
            try:
                reply = await model.call_tools(
                    messages, list(self._tools.values()), max_tokens=MOST_TOKENS
                )
            except ModelError:
                # A server that takes no tools can still answer without them.
                return
            calls = reply.tool_calls[:CALLS_A_ROUND]
            if all((call["name"], call["args"]) in made for call in calls):
                return
            made += [(call["name"], call["args"]) for call in calls]
            messages.append(AIMessage(reply.content, tool_calls=calls))
            for call in calls:
                tool = self._tools.get(call["name"])
                result = await tool.ainvoke(call["args"]) if tool else self._say("bad_call")
                messages.append(ToolMessage(result, tool_call_id=call["id"]))
            if self.found or not self._tools:
                return

    def _tool(self, name: ToolName) -> BaseTool:
        async def search(keywords: str) -> str:
            # Each place is searched once: another try costs the pupil seconds and seldom helps.
            del self._tools[name]
            place = self.lookup.on_web if name == "search_web" else self.lookup.in_library
            if keywords.strip() and not self.found:
                self.found = await place(keywords[:LONGEST_KEYWORDS])
            return self._say("nothing_found")

        return StructuredTool.from_function(
            coroutine=self._calculate if name == "calculator" else search,
            name=name,
            description=self._say(name),
            handle_validation_error=self._say("bad_call"),
        )

    async def _calculate(self, expression: str) -> str:
        try:
            value = calculate(expression)
        except CalculatorError as error:
            return str(error)
        self.calculations.append(Calculation(expression.strip(), value))
        return in_figures(value)

    def _say(self, name: str) -> str:
        return phrase(f"tools.{name}", self.lookup.turn.language)
