"""Reading what a webhook is sent."""

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect


async def read_body(request: Request, max_bytes: int) -> bytes:
    """Answers 413 as soon as the body is known to be too large, however it is framed."""
    too_large = HTTPException(413, f"The request is larger than {max_bytes:,} bytes.")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut off.") from None
    return bytes(body)
