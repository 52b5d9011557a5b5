"""The check on each request's Host and Origin headers, made before Streamlit sees it."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")


class HostCheck:
    """ASGI middleware. `public_hosts` are the names under which a proxy offers the server.

    Any other name in `Host` is how a web page reaches a local server by DNS rebinding. A WebSocket from another site
    would make Streamlit ask an outside service for this machine's address before refusing it.
    """

    def __init__(self, app: ASGIApp, public_hosts: Collection[str] = ()) -> None:
        self._app, self._public_hosts = app, public_hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app_for(scope)(scope, receive, send)

    def _app_for(self, scope: Scope) -> ASGIApp:
        if scope["type"] == "lifespan":
            return self._app
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        is_ours = host_name(host) in (*LOCAL_HOSTS, *self._public_hosts)
        if scope["type"] == "websocket":
            site = host if origin is None else origin.partition("://")[2]
            is_welcome = is_ours and (site == host or host_name(site) in self._public_hosts)
            return self._app if is_welcome else WebSocketClose(1008)
        if is_ours:
            return self._app
        name = host_name(host) or "NAME"
        advice = f"If this is your proxy's name, start the server with: glasswood serve --allow-host {name}"
        return PlainTextResponse(f"Glasswood does not answer to the name {name}. {advice}\n", 400)


def host_name(address: str) -> str:
    """The host in "Example.org:8080" or "https://example.org/", in lower case; empty if there is none."""
    try:
        return (urlsplit(address if "://" in address else f"//{address}").hostname or "").rstrip(".")
    except ValueError:
        return ""
