"""The bounded loop in which the model may search again in its own words, or calculate."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from langchain_core.messages import BaseMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool

from agents.outcome import Source
from agents.tools.calculator import CalculatorError, Number, calculate, in_figures
from agents.tools.lookup import Lookup
from model.errors import ModelError
from prompts import phrase

ToolName = Literal["search_library", "search_web", "calculator"]

MOST_ROUNDS = 3
MOST_SEARCHES = 2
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
    _searches: int = 0

    async def run(self, prompt: Sequence[BaseMessage], names: Sequence[ToolName]) -> None:
        """Ends once something is found, or when the model stops, repeats itself or overruns.

        Passages never go back to the model here, so nothing in them can steer a tool.
        """
        messages, tools = list(prompt), {name: self._tool(name) for name in names}
        made: list[tuple[str, object]] = []
        for _ in range(MOST_ROUNDS):
            try:
                reply = await self.lookup.turn.toolkit.model.call_tools(
                    messages, list(tools.values()), max_tokens=80
                )
            except ModelError:
                # A server that takes no tools can still answer without them.
                return
            calls = reply.tool_calls[:CALLS_A_ROUND]
            if all((call["name"], call["args"]) in made for call in calls):
                return
            made += [(call["name"], call["args"]) for call in calls]
            messages.append(reply.model_copy(update={"tool_calls": calls}))
            for call in calls:
                result = await self._use(list(tools.values()), call)
                messages.append(ToolMessage(result, tool_call_id=call["id"]))
            if self.found or self._searches >= MOST_SEARCHES:
                return

    async def _use(self, tools: Sequence[BaseTool], call: ToolCall) -> str:
        for tool in tools:
            if tool.name == call["name"]:
                return str(await tool.ainvoke(call["args"]))
        return self._say("bad_call")

    def _tool(self, name: ToolName) -> BaseTool:
        async def search(keywords: str) -> str:
            places = {"search_library": self.lookup.in_library, "search_web": self.lookup.on_web}
            return await self._search(places[name], keywords)

        return StructuredTool.from_function(
            coroutine=self._calculate if name == "calculator" else search,
            name=name,
            description=self._say(name),
            handle_validation_error=self._say("bad_call"),
        )

    async def _search(self, place: Callable[[str], Awaitable[list[Source]]], keywords: str) -> str:
        if keywords.strip() and not self.found and self._searches < MOST_SEARCHES:
            self._searches += 1
            self.found = await place(keywords[:LONGEST_KEYWORDS])
        return self._say("nothing_found")

    async def _calculate(self, expression: str) -> str:
        try:
            value = calculate(expression)
        except CalculatorError as error:
            return str(error)
        self.calculations.append(Calculation(expression.strip(), value))
        return in_figures(value)

    def _say(self, name: str) -> str:
        return phrase(f"tools.{name}", self.lookup.turn.language)
