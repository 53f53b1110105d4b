"""Who makes examples, and each part's share of the mix. A new skill adds a module and a line."""

from agents.examples import essay, qa, quiz, socratic, summary, support, switches, tools

SUPPLIERS = [
    supplier
    for module in (qa, tools, socratic, switches, essay, support, summary, quiz)
    for supplier in module.SUPPLIERS
]

# The first three are EduChat's percentages. It gives 29.4 to support, which a school should
# choose to tune only on dialogues that it has read.
DEFAULT_MIX = {
    "qa": 22.6,
    "socratic": 16.8,
    "essay": 31.2,
    "support": 0.0,
    "switches": 15.0,
    "summary": 5.0,
    "quiz": 5.0,
}
