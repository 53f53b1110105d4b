"""The server's memory as it comes to use every feature, in both languages.

python -m benchmarks.memory

Every channel is on, against stand-ins, and the scripted model runs in the same process. Messages
come in by the terminal, which can send files. OCR runs in a child process, which is not counted.
"""

import asyncio
import os
import resource
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path

import psutil

from agents.evals.questions import BUILT_IN, read_questions
from bot.bench.features import FEATURES, Feature
from bot.bench.inputs import COURSE, Inputs
from bot.bench.run import open_bench
from bot.bench.school import as_markdown
from bot.channels.terminal import Terminal
from bot.services import open_toolkit
from bot.settings import Settings
from tests.fakes import documents
from tests.fakes.model_server import ScriptedModel
from tests.fakes.school import School
from tests.fakes.server import serving

INPUTS = Inputs(read_questions(BUILT_IN, None, skip=0, size=8, limit=None), 1)
FORCE = "A force is a push or a pull."
CHINESE = "地球绕着太阳转，地轴是倾斜的，所以一年有四个季节。夏天的时候，太阳照得更直，白天也更长。"
FILES = {
    COURSE: as_markdown(INPUTS.library).encode(),
    "seasons.txt": CHINESE.encode(),
    "forces.pdf": documents.pdf([FORCE]),
    "forces.docx": documents.word(lambda page: page.add_paragraph(FORCE)),
    "forces.pptx": documents.slides(("Forces", FORCE)),
    "essays.xlsx": documents.workbook(essays=[("id", "text"), *enumerate(INPUTS.remixed(6, 8), 1)]),
    "photo.png": documents.picture("Solve 2x + 3 = 11"),
}


def report(stage):
    print(f"{stage}: {psutil.Process().memory_info().rss / 1e6:.0f} MB", flush=True)


async def use_everything(school):
    teacher, pupil = await school.with_class()
    for name in list(FILES)[:5]:
        await teacher.says("/library", file=name)
    report("Library files of every kind")
    await teacher.says("/assign due Friday 17:00\nSolve 5y + 1 = 16\nAnswer: 3")
    await teacher.says("/correct\nQuestion: When does the drama club meet?\nAnswer: On Monday.")
    await teacher.says(f"/quiz 1 question from {COURSE}")
    await teacher.says("/approve")
    await teacher.says("/mark", file="essays.xlsx")
    report("A teacher's commands")
    for feature in FEATURES.values():
        if isinstance(feature, Feature):
            for text in ("/reset", *feature.says(INPUTS, 1)):
                await (teacher if feature.by_teacher else pupil).says(text)
    await pupil.says("/socratic", file="photo.png")
    for text in ("2x = 8", "/review", "/progress", "/export", "/reset"):
        await pupil.says(text)
    report("Every skill in English")
    for text in (
        "为什么有四个季节？",
        f"/作文 {CHINESE * 3}",
        f"/总结 {CHINESE * 3}",
        "/聊聊 我很难过",
    ):
        await pupil.says(text)
    report("And in Chinese")


async def main(model):
    settings = Settings(model_url=model.url)
    async with open_toolkit(settings) as toolkit, open_bench(settings, toolkit, 0) as stand_ins:
        channels = stand_ins.platforms.settings(stand_ins.url).values()
        switched_on = {name: value for each in channels for name, value in each.items()}
        import_module("sympy")
        async with serving(Settings(**switched_on), toolkit) as served:
            terminal = served.post.services.channels[Terminal.name] = Terminal(served.post)
            report("Started")
            await use_everything(School(terminal))
            # Loaded directly, since they would take the web and a batch of 150 marks.
            import_module("ddgs.ddgs")
            report("With web search")
            toolkit.style_reader.embed([FORCE])
            report("With the reader of style")


if __name__ == "__main__":
    with ScriptedModel() as scripted, tempfile.TemporaryDirectory() as home, chdir(home):
        for variable in [name for name in os.environ if name.upper().startswith("MENO_")]:
            del os.environ[variable]
        os.environ.update(MENO_HOME=f"{home}/home", MENO_WEB_SEARCH="off", no_proxy="127.0.0.1")
        for file, content in FILES.items():
            Path(file).write_bytes(content)
        asyncio.run(main(scripted))
    print(f"Peak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")
