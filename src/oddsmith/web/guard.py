"""What every request passes: only our own host and origin, a limit on its size, and no way to a file."""

from collections.abc import Collection
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from oddsmith.core.storage.files import sealed
from oddsmith.web.messages import TOO_LARGE
from oddsmith.web.models import MAX_UPLOAD

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
MAX_BODY = 2 * MAX_UPLOAD
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


def host_name(typed: str) -> str | None:
    """Of `box`, `box:8000`, `http://box/`, `[::1]:8000` or `::1`. An address comes in its one usual spelling."""
    with suppress(ValueError):
        return str(ip_address(typed))
    try:
        parts = urlsplit(typed if "//" in typed else f"//{typed}")
        _ = parts.port  # it refuses one that is no number
    except ValueError:
        return None
    if parts.hostname is None or "@" in parts.netloc:
        return None
    with suppress(ValueError):
        return str(ip_address(parts.hostname))
    return parts.hostname


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self.app = app
        self.hosts = {name for host in (*LOOPBACK, *hosts) if (name := host_name(host))}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        origin = headers.get("origin", f"http://{host}").lower().partition("://")[2]
        if "/" in host or host_name(host) not in self.hosts or origin != host:
            refusal = "This server answers only its own page. Start it with --allow-host to use another name."
            return await JSONResponse({"detail": refusal}, 403)(scope, receive, send)

        body = bytearray()
        more = True
        while more:
            message = await receive()
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > MAX_BODY:
                return await JSONResponse({"detail": TOO_LARGE}, 413)(scope, receive, send)
        unread = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        with sealed():
            await self.app(scope, replay, send_marked)
