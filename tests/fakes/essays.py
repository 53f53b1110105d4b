"""Essays written for the tests: a strong and a weak one in each language, and a whole class."""

import random

import numpy as np

STRONG = """\
Every school should keep a garden, because a garden teaches lessons that no textbook can. When my \
class dug up the corner of our playground last spring, most of us had never held a spade.

The first lesson was patience. Seeds cannot be hurried, and for three weeks we watered a patch of \
bare earth. When the first radish finally appeared, the whole class crowded around it as if it \
were a newborn animal. Waiting is important for children.

The second lesson was science. For example, our tomatoes turned yellow in June, and we had to \
discover why. We tested the soil, compared two beds, and learned that the plants were starved of \
nitrogen. I have forgotten many diagrams, but I will remember that experiment.

Some parents argue that gardening steals time from reading and mathematics. However, we measured \
every bed, kept a diary of the weather, and wrote letters to borrow tools. The garden gave those \
subjects a purpose.

In the end, our harvest was only enough for one salad. Although it was small, we had grown it \
ourselves, and every school should give its pupils the same chance in a garden of their own."""

WEAK = """\
i think school gardens is a good idea becuase plants are nice to look at. my friend say that he \
have a garden and he dont like to water it. Students can grow there own food and they can eat a \
apple from the tree. It is more better then sitting in the class all day and you can get fresh \
air and you can see the bugs and the birds and you can talk with your friends and the teacher can \
show you how the flowers grow and then you can take some flowers home for your mom. Gardens are \
important for kids. I beleive every school need one."""

STRONG_ZH = """\
外婆的菜园

外婆家的屋后有一片小小的菜园，那是我童年里最明亮的地方。

记得七岁那年春天，外婆教我种黄瓜。她蹲在地里，小心翼翼地把种子埋进土中，仿佛在安顿一个熟睡的婴儿。\
我每天都跑去看，可是泥土始终静悄悄的。我急得想把种子挖出来，外婆却笑着按住了我的手。

第九天清晨，两片嫩叶终于顶开了土块。露珠挂在叶尖上，亮得晃眼。虽然它只有指甲那么大，\
我却目不转睛地看了整整一个早上。劳动是很有意义的事。

如今外婆搬进了城里，菜园也荒了。但是每当我想要放弃的时候，总会想起那片菜园，想起外婆按住我的那双手。"""

WEAK_ZH = """\
星期天我和同学去公园玩，我们以经很久没有出去玩了，然后我们先去划船，然后我们去吃饭，然后我们又去放风筝，\
风筝飞的很高，我自已也放了一次，然后天黑了，我们慢慢的走回家，妈妈问我玩了什么，我说玩了很多东西，\
妈妈说下次她也要去，我说好的，我们都很开心。"""

OFF_TOPIC = """\
The striker collected the ball near the halfway line and sprinted past two defenders. The referee \
glanced at his watch while the crowd in the stadium roared. Her shot struck the crossbar, bounced \
off the goalkeeper, and rolled into the net. The coach leapt from the bench, because that goal had \
won the championship for the club after eleven seasons of defeat in the league."""

_OPENINGS = ["I think", "I believe", "It is clear that", "We found that", "Our teacher says"]
_WHO = ["pupils", "children", "teachers", "families", "neighbours", "beginners", "classes"]
_DO = ["plant", "water", "harvest", "study", "protect", "measure", "share", "grow", "collect"]
_WHAT = ["seeds", "tomatoes", "flowers", "vegetables", "herbs", "beans", "fruit trees", "roses"]
_WHEN = ["in the spring", "after lunch", "every morning", "during the summer", "before lessons"]
_WHY = [
    "because the soil needs care",
    "so that the bees return",
    "although the weather is often cold",
    "while the sun is shining",
    "since fresh food is expensive",
    "until the baskets are full",
]


def garden_essay(sentences, seed):
    """The more sentences, the better the teacher of these tests likes it."""
    pick = random.Random(seed).choice
    lines = [
        f"{pick(_OPENINGS)} {pick(_WHO)} can {pick(_DO)} {pick(_WHAT)} {pick(_WHEN)}, {pick(_WHY)}."
        for _ in range(sentences)
    ]
    return " ".join([f"A school garden helps {pick(_WHO)} learn about {pick(_WHAT)}.", *lines])


def garden_class(size=12):
    """Essays by id, and the marks from 1 to 6 that their teacher would give."""
    marks = {f"p{number:02}": 1 + number % 6 for number in range(size)}
    return {id_: garden_essay(1 + mark, id_) for id_, mark in marks.items()}, marks


def shuffled(text):
    words = text.split()
    random.Random(0).shuffle(words)
    return " ".join(words)


def asks_why(request):
    """A model that keeps to the sentence which it is shown."""
    sentence = request.prompt.rpartition("Sentence: ")[2].strip(" .\n")
    return {"comment": f"Why do you say that {sentence.lower()}?"}


class ReadsOneWord:
    """A style that the measures cannot see."""

    def embed(self, texts, max_tokens):
        return np.array([["because" in text, "because" not in text] for text in texts], np.float32)
