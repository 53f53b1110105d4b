"""Scoring a class's essays to their teacher's standard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from agents.essays.agreement import Agreement, agreement
from agents.essays.evidence import Evidence
from agents.essays.flags import Flag, is_doubtful, near_copies, off_topic, own_flags
from agents.essays.standard import ENOUGH_MARKS, Score, Standard

# In standard deviations of her marks: further from Meno than this, a mark may be a slip of the pen.
_SURPRISING = 2.2


@dataclass
class Scored:
    evidence: Evidence
    # Her own mark, where she gave one.
    score: Score
    by_teacher: bool
    # What Meno gives without sight of her mark.
    proposed: float
    flags: list[Flag] = field(default_factory=list)
    copy_of: str | None = None


@dataclass(frozen=True)
class ScoredBatch:
    essays: dict[str, Scored]
    standard: Standard
    agreement: Agreement | None
    # The essays that would teach most if she marked them next.
    suggested: list[str]


def score_batch(
    batch: Mapping[str, Evidence],
    marks: Mapping[str, float],
    untaught: Standard,
    topic: Evidence | None = None,
) -> ScoredBatch:
    # By content, so that the order of the rows changes nothing.
    ids = sorted(batch, key=lambda id_: (batch[id_].essay.fingerprint, id_))
    comparable = [
        id_
        for id_ in ids
        if batch[id_].is_readable and batch[id_].essay.language == untaught.language
    ]
    lessons = [id_ for id_ in comparable if id_ in marks]
    standard, unseen = untaught.taught_by([(batch[id_], marks[id_]) for id_ in lessons])
    held_out = dict(zip(lessons, unseen, strict=False))
    # The same essay gets the same score, also when she has marked one copy of it.
    twins = {batch[id_].essay.fingerprint: marks[id_] for id_ in lessons}

    essays = {}
    for id_, evidence in batch.items():
        mark = marks.get(id_, twins.get(evidence.essay.fingerprint))
        score = standard.score(evidence, mark=mark)
        proposed = held_out.get(id_, score.overall)
        if id_ in marks and id_ not in held_out:
            proposed = standard.score(evidence).overall
        essays[id_] = Scored(evidence, score, id_ in marks, proposed, own_flags(evidence))
        if evidence.essay.words and evidence.essay.language != standard.language:
            essays[id_].flags.append("other-language")
    _compare({id_: essays[id_] for id_ in comparable}, standard, topic)

    measured = agreement([marks[id_] for id_ in lessons], unseen) if unseen else None
    wanted = ENOUGH_MARKS - len(lessons)
    return ScoredBatch(essays, standard, measured, _spread_out(essays, comparable, wanted))


def _compare(essays: Mapping[str, Scored], standard: Standard, topic: Evidence | None) -> None:
    if not essays:
        return
    ids, scored = list(essays), list(essays.values())
    evidence = [each.evidence for each in scored]
    trusted = [index for index, each in enumerate(scored) if each.by_teacher]
    for index in off_topic(evidence, trusted, topic):
        scored[index].flags.append("off-topic")
    for index, other in near_copies([each.essay for each in evidence]).items():
        scored[index].flags.append("near-copy")
        scored[index].copy_of = ids[other]
    if not standard.learned:
        return
    surprising = max(_SURPRISING * standard.spread, standard.scale.step)
    for each in scored:
        gap = abs(each.score.overall - each.proposed)
        if gap > surprising if each.by_teacher else is_doubtful(each.score):
            each.flags.append("doubtful")


def _spread_out(essays: Mapping[str, Scored], ids: Sequence[str], wanted: int) -> list[str]:
    """Evenly from the weakest to the strongest, so that her marks have the spread of the class."""
    open_ids = [id_ for id_ in ids if not essays[id_].by_teacher and not essays[id_].flags]
    ranked = sorted(
        open_ids, key=lambda id_: (essays[id_].proposed, sum(essays[id_].score.aspects.values()))
    )
    count = min(wanted, len(ranked))
    return [ranked[(2 * place + 1) * len(ranked) // (2 * count)] for place in range(count)]
