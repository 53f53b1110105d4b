import asyncio

from langchain_core.messages import HumanMessage

from model.serving.connect import ModelConfig, connect
from model.serving.fair_queue import FairQueue, caller


async def test_a_pupil_does_not_wait_behind_a_whole_batch(model):
    async def ask(name):
        caller.set(name)
        await client.complete([HumanMessage(name)], max_tokens=5)

    model.hold()
    async with connect(ModelConfig(url=model.url, slots=1)) as client:
        calls = asyncio.gather(*map(ask, ["batch"] * 5 + ["mei", "mei", "tom"]))
        await model.until_asked(1)
        assert client.queue.waiting == 7
        model.release()
        await calls

    served = [request.prompt for request in model.requests]
    assert served == ["batch", "batch", "mei", "tom", "batch", "mei", "batch", "batch"]


async def test_no_slot_is_lost_to_a_caller_that_gives_up():
    queue, served = FairQueue(1), []

    async def take(name):
        async with queue.slot():
            served.append(name)

    async with queue.slot():
        early, late, patient = (asyncio.create_task(take(n)) for n in ("early", "late", "patient"))
        await asyncio.sleep(0)
        early.cancel()
    late.cancel()  # it has just been handed the slot
    async with asyncio.timeout(5):
        await patient
        await take("next")

    assert served == ["patient", "next"]
