"""`meno eval essay`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(epilog="Example: meno eval essay asap.jsonl.gz --topics 2,4,6,8 --limit 300")
def essay(
    file: Annotated[Path, typer.Argument(help="Rows with text and score, and perhaps topic.")],
    limit: Annotated[
        int | None, typer.Option(min=1, help="The last N essays of each topic.")
    ] = None,
    topics: Annotated[str, typer.Option(help="Only these, separated by commas.")] = "",
    draws: Annotated[int, typer.Option(min=1, help="Random draws of the 20 marks.")] = 10,
    gamed: Annotated[int, typer.Option(min=0, help="Essays a topic to try each trick on.")] = 10,
    remarks: Annotated[int, typer.Option(min=0, help="Essays a topic to print remarks on.")] = 0,
    judged: Annotated[int, typer.Option(min=0, help="Essays a topic for the model to rate.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Agreement of essay scores with human marks, and whether tricks raise them."""
    import asyncio
    import json
    from statistics import fmean

    from tqdm import tqdm

    from agents.evals import essay as scorer
    from bot.settings import load_settings
    from model.data.jsonl import read_rows
    from model.errors import MenoError
    from model.serving.encoders import Embedder

    settings = load_settings()
    embedder = Embedder(settings.embedder, settings.hub_url)
    style_reader = Embedder(settings.style_reader, settings.hub_url)
    grouped = scorer.by_topic(list(read_rows(file, scorer.MarkedEssay)))
    names = [name.strip() for name in topics.split(",")] if topics else list(grouped)
    if not names or not set(names) <= set(grouped):
        raise MenoError(f"The topics in {file} are: {', '.join(grouped) or 'none'}.")
    prepared = [
        scorer.prepare(name, grouped[name][-(limit or 0) :], embedder, style_reader)
        for name in tqdm(names, desc="Reading", unit="topic")
    ]
    figures = {topic.name: scorer.kappas(topic, draws) for topic in prepared}
    for topic in prepared if gamed else ():
        strangers = [each for other in prepared if other is not topic for each in other.evidence]
        figures[topic.name] |= scorer.gaming(topic, strangers, gamed, embedder)

    async def with_the_model() -> None:
        from agents.evals.essay_model import rubric_judgement, sample_remarks
        from bot.services import model_config
        from model.serving.connect import connect

        async with connect(model_config(settings)) as model:
            for topic in prepared:
                if remarks:
                    sample = await sample_remarks(topic, remarks, model)
                    figures[topic.name]["remarks_shown"] = len(sample.shown) / (sample.asked or 1)
                    for remark in sample.shown:
                        typer.echo(f"> {remark.quote}\n{remark.comment}\n", err=as_json)
                if judged:
                    figures[topic.name] |= await rubric_judgement(topic, judged, model)

    if remarks or judged:
        asyncio.run(with_the_model())
    mean = {name: fmean(each[name] for each in figures.values()) for name in figures[names[0]]}
    if as_json:
        typer.echo(json.dumps({"mean": mean, "topics": figures}))
        return
    columns = figures | ({"mean": mean} if len(names) > 1 else {})
    typer.echo(" " * 34 + "".join(f"{name:>8}" for name in columns))
    for name in mean:
        digits = 0 if name == "essays" else 3
        typer.echo(f"{name:34}" + "".join(f"{each[name]:8.{digits}f}" for each in columns.values()))
