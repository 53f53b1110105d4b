"""The baseline for `benchmarks.delivery`: a Telegram tutor as most people would first write it.

It needs `pip install langchain langgraph-checkpoint-sqlite`, which Meno itself does not.
"""

import asyncio
import os

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from telegram.ext import Application, MessageHandler, filters


async def main() -> None:
    model = ChatOpenAI(base_url=os.environ["MENO_MODEL_URL"], api_key="none", model="scripted")
    bot = (
        Application.builder()
        .token(os.environ["MENO_TELEGRAM_TOKEN"])
        .base_url(os.environ["MENO_TELEGRAM_API_URL"] + "/bot")
        .concurrent_updates(True)
        .build()
    )
    async with AsyncSqliteSaver.from_conn_string("checkpoints.db") as saver, bot:
        agent = create_agent(model, system_prompt="You are a kind tutor.", checkpointer=saver)

        async def answer(update, context) -> None:
            thread = {"configurable": {"thread_id": update.effective_chat.id}}
            state = await agent.ainvoke({"messages": [("user", update.message.text)]}, thread)
            await update.message.reply_text(state["messages"][-1].content)

        bot.add_handler(MessageHandler(filters.TEXT, answer))
        await bot.start()
        await bot.updater.start_polling()
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main())
