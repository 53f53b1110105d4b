"""The `meno` command: its subcommands, and how it ends when something is wrong."""

import sys

import typer

from bot.cli import (
    backup,
    bench,
    chat,
    data,
    data_feedback,
    doctor,
    essay,
    eval_essay,
    eval_qa,
    eval_quiz,
    eval_retrieval,
    eval_screening,
    eval_socratic,
    library,
    model,
    quiz,
    serve,
    train,
    train_evals,
    train_promote,
)
from model.errors import MenoError

app = typer.Typer(
    help="Meno, a tutor that a school runs itself.",
    epilog="Example: meno chat",
    no_args_is_help=True,
    add_completion=False,
    # Plain help needs no Rich, and tracebacks must not print a pupil's words from local variables.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
evals = typer.Typer(
    help="Measure quality on a data set.",
    epilog="Example: meno eval routing messages.jsonl",
    no_args_is_help=True,
)
for module in (eval_screening, eval_retrieval, eval_qa, eval_socratic, eval_essay, eval_quiz):
    evals.add_typer(module.app)
for module in (chat, serve, doctor, backup, bench):
    app.add_typer(module.app)
app.add_typer(library.app, name="library")
app.add_typer(essay.app, name="essay")
app.add_typer(quiz.app, name="quiz")
data.app.add_typer(data_feedback.app)
app.add_typer(data.app, name="data")
app.add_typer(model.app, name="model")
train.app.add_typer(train_promote.app)
evals.add_typer(train_evals.app)
app.add_typer(train.app, name="train")
app.add_typer(evals, name="eval")


def main() -> None:
    try:
        app(prog_name="meno")
    except MenoError as error:
        sys.exit(f"meno: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"meno: {where}{error.strerror or error}.")
