from agents.outcome import Source


def cited(source: Source) -> str:
    return ", ".join(filter(None, (source.source, source.locator)))
