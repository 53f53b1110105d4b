from agents.essays.evidence import examine
from agents.essays.standard import Standard
from agents.evals.essay import Topic
from agents.evals.essay_model import rubric_judgement
from tests.fakes.essays import garden_class
from tests.fakes.model_server import Odds


async def test_a_model_that_rates_against_the_teacher_does_not_help(model, chat_model, embedder):
    texts, marks = garden_class(24)
    evidence = [examine(text, embedder) for text in texts.values()]
    topic = Topic("g", [*texts.values()], evidence, [*marks.values()], Standard.built_in("en"))
    model.will_say(*(Odds({str(7 - mark): 0.9}) for mark in topic.marks[20:]))

    figures = await rubric_judgement(topic, 4, chat_model)

    assert figures["model_r"] < -0.99 and figures["scorer_r"] > 0.8
    assert figures["blend_r"] <= figures["scorer_r"]
