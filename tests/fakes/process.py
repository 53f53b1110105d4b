"""`meno serve` as an operator runs it: a process of its own, set up by its environment alone."""

import asyncio
import os
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[2]
MENO = [sys.executable, "-P", "-c", "from bot.cli.main import main; main()"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@asynccontextmanager
async def meno_serving(env, log):
    """Yields the process once it is healthy. `env` holds MENO_PORT; `log` is a path."""
    with log.open("ab") as output:
        process = await asyncio.create_subprocess_exec(
            *MENO,
            "serve",
            env={**os.environ, "PYTHONPATH": str(ROOT), **env},
            cwd=log.parent,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        async with asyncio.timeout(120), httpx.AsyncClient(timeout=120) as http:
            while not await _is_healthy(http, env["MENO_PORT"]):
                assert process.returncode is None, log.read_text()
                await asyncio.sleep(0.1)
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


async def _is_healthy(http, port):
    with suppress(httpx.TransportError):
        return (await http.get(f"http://127.0.0.1:{port}/healthz")).is_success
    return False
