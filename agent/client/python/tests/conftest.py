"""The tests use the aurumd and aurumctl on the PATH."""

import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import aurum


@pytest.fixture(scope="session")
def project():
    return Path(__file__).resolve().parents[4]


@pytest.fixture(scope="session")
def catalog(project):
    with aurum.open(project / "examples" / "data") as opened:
        yield opened


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user who has no settings, sessions or tokens yet."""
    for name in list(os.environ):
        if name.startswith(("AURUM_", "XDG_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def serve():
    """Start a server that gives one response, for what a healthy agent never does. It lists the tokens that it is sent."""
    servers = []

    def start(body, status=200, **headers):
        tokens = []

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                tokens.append(self.headers.get("Authorization"))
                if body is None:
                    return
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body.encode())

            do_GET = do_POST = answer

        server = HTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}", tokens

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
