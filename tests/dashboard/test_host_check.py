"""A real server on loopback, whose look-ups of its own addresses are replaced by a note in a file."""

import http.client

import pytest

from tests.browser.driver import running_server

STUBS = """
import pathlib, streamlit.net_util as net
net.get_external_ip = net.get_internal_ip = lambda: pathlib.Path({note!r}).touch()
"""
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
    "Sec-WebSocket-Protocol": "streamlit",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    note = tmp_path_factory.mktemp("door") / "looked up"
    with running_server(prelude=STUBS.format(note=str(note)), hosts=["Trees.example.org"]) as url:

        def ask(host, origin=None):
            """The status and text of the answer to a request for the page or, with an origin, for its WebSocket."""
            connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=30)
            headers = {"Host": host} | (UPGRADE | {"Origin": origin} if origin else {})
            try:
                connection.request("GET", "/_stcore/stream" if origin else "/", headers=headers)
                answer = connection.getresponse()
                assert not note.exists(), "the server looked its address up"
                return answer.status, "" if origin else answer.read().decode()
            finally:
                connection.close()

        yield ask


@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("127.0.0.1:8501", "http://127.0.0.1:8501"),
        ("localhost:9000", "http://localhost:9000"),
        ("trees.example.org", "https://trees.example.org"),
        ("127.0.0.1:8501", "https://trees.example.org"),
    ],
)
def test_local_visitors_and_the_named_proxy_get_in(ask, host, origin):
    assert (ask(host)[0], ask(host, origin)[0]) == (200, 101)


def test_another_name_is_refused_with_the_option_that_allows_it(ask):
    status, text = ask("other.example:8501")
    assert status == 400 and "--allow-host other.example" in text
    assert ask("other.example:8501", "http://other.example:8501")[0] == 403


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://localhost:3000"])
def test_another_sites_websocket_is_refused_without_a_look_up(ask, origin):
    assert ask("127.0.0.1:8501", origin)[0] == 403
