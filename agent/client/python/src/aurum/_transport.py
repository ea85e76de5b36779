"""HTTP to one agent."""

import json
import os
import re
import ssl
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from urllib.error import URLError
from urllib.parse import urlencode, urlsplit

from . import _credentials
from ._errors import AurumError, Json, Refused, Unreachable

DEFAULT_ADDRESS = "http://127.0.0.1:7420"
MAX_FAILURE_BYTES = 1 << 20

StrPath = str | os.PathLike[str]


class Transport:
    """Sends requests to one address. It follows no redirect, so a token goes nowhere else."""

    def __init__(self, address: str, token: str = "", ca_cert: StrPath = "", timeout: float | None = None) -> None:
        try:
            url = urlsplit(address if "://" in address else "http://" + address)
            host, self._port = url.hostname, url.port
        except ValueError:
            host = None
        if not host or url.scheme not in ("http", "https"):
            # The address is left out because it may hold a password.
            raise ValueError(f"the agent's address must look like {DEFAULT_ADDRESS}")
        authority = url.netloc.rpartition("@")[2].lower()
        self._host, self._path, self._tls = host, url.path.rstrip("/"), url.scheme == "https"
        self.address = f"{url.scheme}://{authority}{self._path}"
        self._private = self._tls or _credentials.is_loopback(host)
        self._token, self._timeout = token.strip(), timeout
        if self._token and not self._private:
            raise ValueError(f"a token is never sent over plain HTTP off loopback: use https://{authority}")
        if not re.fullmatch(r"[!-~]*", self._token):  # the error of http.client would quote it
            raise ValueError("a token has only printable ASCII characters, and no spaces")
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        if self._tls or ca_cert:
            self._opener.add_handler(urllib.request.HTTPSHandler(context=_trusting(ca_cert)))
        if not _credentials.is_loopback(host):
            self._opener.add_handler(urllib.request.ProxyHandler())

    def call(self, route: str, body: Json | None = None, **parameters: str) -> Json:
        with self.open(route, body, **parameters) as response:
            content = response.read()
        try:
            answer = json.loads(content)
        except ValueError:
            answer = None
        if not isinstance(answer, dict) or "complete" not in answer:
            raise self._stranger(response)
        return answer

    @contextmanager
    def open(self, route: str, body: Json | None = None, **parameters: str) -> Iterator[HTTPResponse]:
        """Send a GET, or a POST of the body's fields that are not None. Leaving the block stops the agent's work."""
        address, token = self._identify()
        request = urllib.request.Request(f"{address}/v1/{route}" + (f"?{urlencode(parameters)}" if parameters else ""))
        if body is not None:
            request.data = json.dumps({key: value for key, value in body.items() if value is not None}).encode()
            request.add_header("Content-Type", "application/json")
        if token:
            request.add_unredirected_header("Authorization", "Bearer " + token)
        try:
            with self._opener.open(request, timeout=self._timeout) as response:
                if response.status != 200:
                    raise self._refusal(response)
                yield response
        except URLError as error:
            if isinstance(error.reason, ssl.SSLError):
                raise AurumError(f"no secure connection to {self.address}: {error.reason}") from None
            raise Unreachable(f"cannot reach an agent at {self.address}: {error.reason}") from None
        except (OSError, HTTPException) as error:
            broken = Unreachable(f"the answer of {self.address} broke off: {error}")
            broken.in_doubt = route == "notes/change"
            raise broken from None

    def _identify(self) -> tuple[str, str]:
        """Return where to send a request, and its token. Files are read each time, since logins and restarts change them."""
        if not self._private:
            return self.address, ""
        if token := self._token or _credentials.kept_session(self.address):
            return self.address, token
        token, host = _credentials.local_token(self._host, self._port)
        if not token or self._tls:  # with TLS, the certificate proves who listens, and needs the name
            return self.address, token
        return f"http://{f'[{host}]' if ':' in host else host}:{self._port}{self._path}", token

    def _refusal(self, response: HTTPResponse) -> AurumError:
        try:
            return Refused(json.loads(response.read(MAX_FAILURE_BYTES))["error"])
        except (ValueError, KeyError, TypeError):
            return self._stranger(response)

    def _stranger(self, response: HTTPResponse) -> AurumError:
        hint = "; if it has TLS, use https://" if response.status == 400 and not self._tls else ""
        return AurumError(f"{self.address} answered with status {response.status}, and not as an Aurum agent does{hint}")


def _trusting(ca_cert: StrPath) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_cert or None)
    except OSError as error:
        raise ValueError(f"cannot read the CA certificate {ca_cert}: {error}") from None
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # from Python 3.13 it refuses private authorities that aurumctl accepts
    return context
