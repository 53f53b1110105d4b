from bot.school import summaries

FILLER = "On day {0} the clerk wrote down that shelf {0} held nothing new."
HARBOUR = "The harbour of Tarn is the largest harbour for grain ships in the kingdom."


def long_book(path):
    pages = [FILLER.format(day) for day in range(1500)]
    ships = [f"Grain ships reach the harbour of Tarn on tide {tide}." for tide in range(12)]
    path.write_text("\n\n".join([*pages, HARBOUR, *ships]))
    return path


async def test_a_file_far_longer_than_a_message_is_read_to_its_end(school, model, tmp_path):
    heard = await school.pupil().says("/summary short", file=long_book(tmp_path / "book.txt"))

    assert heard.skill == "summary"
    assert "harbour of Tarn" in heard
    assert len(model.requests) == 1


async def test_a_file_past_the_limit_is_refused(school, model, tmp_path, monkeypatch):
    monkeypatch.setattr(summaries, "LONGEST_FILE", 50_000)

    heard = await school.pupil().says("/总结", file=long_book(tmp_path / "book.txt"))

    assert "50,000" in heard
    assert model.requests == []


async def test_a_file_of_the_library_is_summarised_by_name_with_its_source(school, tmp_path):
    teacher, mei = await school.with_class()
    (tmp_path / "harbours.txt").write_text(f"{HARBOUR} Ships pay a toll at the harbour gate.")
    await teacher.says("/library", file=tmp_path / "harbours.txt")

    heard = await mei.says("/summary harbours.txt")

    assert HARBOUR in heard
    assert "Source: harbours.txt" in heard
