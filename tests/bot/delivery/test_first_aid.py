import pytest

from bot.store import inbox
from bot.store.database import StoreError


@pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)
async def test_with_a_full_disk_she_still_gets_help_and_the_alert_follows(start, monkeypatch):
    def full(*arguments):
        raise StoreError("The disk is full.")

    async with start(region="GB") as board:
        danger = board.message("mei", "I am going to kill myself tonight")
        with monkeypatch.context() as disk:
            disk.setattr(inbox, "add", full)
            for message in (danger, danger, board.message("li", "What is 2 + 2?")):
                with pytest.raises(StoreError):
                    await board.post.accept(message)
        (first_aid,) = board.shown_to("mei")
        assert "0800 1111" in first_aid and "not been able to tell anyone" in first_aid
        assert not board.shown_to("li")

        await board.post.accept(danger)
        assert "glad that you told me" in (await board.replies("mei", 2))[1]
