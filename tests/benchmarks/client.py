"""A visitor without a browser: it speaks Streamlit's protocol to a server on loopback, and draws nothing."""

import json
import time

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from dashboard.navigation import FIRST_PAGE

TIMEOUT_SECONDS = 600


class Client:
    """`elements` are those of the last run, and `seconds` the time from asking for it to its end."""

    def __init__(self, url):
        self._url, self._http = url, requests.Session()
        self._http.trust_env = False
        self._page, self._session_id = "", None
        self.elements, self.seconds = [], 0.0

    def __enter__(self):
        address = f"{self._url.replace('http', 'ws', 1)}/_stcore/stream"
        self._connection = connect(address, subprotocols=["streamlit"], max_size=None, proxy=None, ping_interval=None)
        self._socket = self._connection.__enter__()
        return self

    def __exit__(self, *failure):
        self._connection.__exit__(*failure)
        self._http.close()

    def open(self, page):
        self._page = "" if page == FIRST_PAGE else page
        return self.run()

    def run(self, *changed):
        """Run the page with these widget states, and fail if it shows a failure."""
        request = BackMsg()
        request.rerun_script.page_name = self._page
        request.rerun_script.widget_states.widgets.extend(changed)
        start = time.perf_counter()
        self._socket.send(request.SerializeToString())
        while not (message := self._receive()).HasField("script_finished") or _ended_early(message):
            if message.HasField("new_session"):
                self._session_id, self.elements = message.new_session.initialize.session_id, []
            elif message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
        self.seconds = time.perf_counter() - start
        failures = self.all("exception") + [alert for alert in self.all("alert") if alert.format == alert.ERROR]
        assert not failures, failures
        return self

    def _receive(self):
        return ForwardMsg.FromString(self._socket.recv(TIMEOUT_SECONDS))

    def all(self, kind):
        return [getattr(element, kind) for element in self.elements if element.WhichOneof("type") == kind]

    def widget(self, kind, key):
        return [each for each in self.all(kind) if each.id.partition(" #")[0].endswith(f"-{key}")][-1]

    def component_data(self, key):
        return json.loads(self.widget("bidi_component", key).json)

    @property
    def text(self):
        parts = [each.body for each in self.all("markdown")] + [each.json for each in self.all("bidi_component")]
        return "\n".join(parts)

    @property
    def is_working(self):
        return any("-cancel " in button.id for button in self.all("button"))

    def finish_work(self):
        while self.is_working:
            time.sleep(0.5)
            self.run()
        return self

    def upload(self, name, content):
        """Give a file to the page's first uploader."""
        request = BackMsg()
        request.file_urls_request.session_id = self._session_id
        request.file_urls_request.file_names.append(name)
        self._socket.send(request.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        [urls] = message.file_urls_response.file_urls
        self._http.get(f"{self._url}/_stcore/health")
        token = {"X-Xsrftoken": self._http.cookies["_streamlit_xsrf"]}
        self._http.put(self._url + urls.upload_url, files={"file": (name, content)}, headers=token).raise_for_status()
        state = WidgetState(id=self.all("file_uploader")[0].id)
        uploaded = state.file_uploader_state_value.uploaded_file_info
        uploaded.add(name=name, size=len(content), file_id=urls.file_id, file_urls=urls)
        return self.run(state)


def _ended_early(message):
    return message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
