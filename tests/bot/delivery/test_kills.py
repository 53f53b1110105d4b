from benchmarks import kills


async def test_sigkill_under_load_loses_nothing(either_database, tmp_path):
    url = either_database.database_url

    tally = await kills.run(1 if url else 2, tmp_path, url and url.get_secret_value())

    assert tally.sent > 10
    assert tally == kills.Tally(tally.sent, 0, 0, 0, tally.repeats_at_a_kill, 0)
