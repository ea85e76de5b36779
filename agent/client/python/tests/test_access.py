import json
import subprocess
from urllib.parse import quote_plus

import pytest
import trustme

import aurum
from aurum._local import _served_address

EMPTY = json.dumps({"snapshot": 1, "complete": True, "missing": [], "truncated": False, "results": []})


def keep(path, secret):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(secret)


def keep_session(home, address, secret):
    keep(home / ".config/aurum/sessions" / quote_plus(address), secret)


@pytest.fixture(scope="module")
def guarded(tmp_path_factory, project):
    """An agent with TLS that asks everyone for a token: its address, its authority, and tokens by name."""
    folder = tmp_path_factory.mktemp("guarded")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    certificate.private_key_pem.write_to_path(folder / "key.pem")
    settings = {
        "api": {"listen": "127.0.0.1:0", "tls_cert": "cert.pem", "tls_key": "key.pem", "require_tokens": True},
        "sql": {"max_rows": 5},
        "sources": [{"name": "sales", "path": str(project / "examples/data/sales"), "sql": True}],
    }
    (folder / "aurum.yaml").write_text(json.dumps(settings))
    config = f"--config={folder / 'aurum.yaml'}"
    tokens = {
        name: subprocess.check_output(["aurumd", "token", "create", name, "--role=reader", config, *flags], text=True).strip()
        for name, flags in {"reader": [], "analyst": ["--sql"]}.items()
    }
    command = ["aurumd", "--attached", "--log-format=json", config]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as agent:
        address = _served_address(agent.stderr)
        aurum.connect(address, token=tokens["reader"], ca_cert=folder / "ca.pem").wait(60)
        yield address, folder / "ca.pem", tokens


def test_settings_come_from_the_environment(guarded, home, monkeypatch):
    address, authority, tokens = guarded
    monkeypatch.setenv("AURUM_ADDR", address)
    with pytest.raises(aurum.AurumError, match="no secure connection"):
        aurum.connect().tables()
    monkeypatch.setenv("AURUM_CA_CERT", str(authority))
    with pytest.raises(aurum.Refused, match="aurumctl login"):
        aurum.connect().tables()
    monkeypatch.setenv("AURUM_TOKEN", tokens["reader"])
    assert len(aurum.connect().tables()) == 4
    with pytest.raises(aurum.Refused) as refusal:
        aurum.connect().sql("SELECT * FROM orders")
    assert refusal.value.code == "forbidden"
    with pytest.warns(aurum.AurumWarning, match="sql.max_rows"), pytest.warns(aurum.TruncatedWarning):
        assert len(aurum.connect(token=tokens["analyst"]).sql("SELECT * FROM orders")) == 5


def test_the_session_is_the_one_that_aurumctl_uses(guarded, home):
    address, authority, tokens = guarded
    catalog = aurum.connect(address + "/", ca_cert=authority)
    keep_session(home, address, tokens["reader"])
    subprocess.run(["aurumctl", "--addr", address, "--ca-cert", authority, "tables"], check=True)
    assert len(catalog.tables()) == 4


def test_a_token_comes_before_a_session_and_that_before_the_local_token(serve, home):
    address, sent = serve(EMPTY)
    other, sent_to_other = serve(EMPTY)
    keep(home / f".cache/aurum/local/127.0.0.1-{address.rpartition(':')[2]}.token", "local")
    aurum.connect(address.replace("http://127.0.0.1", "localhost")).tables()
    keep_session(home, address, "session")
    aurum.connect(address).tables()
    aurum.connect(address, token="given").tables()
    aurum.connect(other).tables()
    assert sent == ["Bearer local", "Bearer session", "Bearer given"]
    assert sent_to_other == [None]


def test_no_secret_goes_over_plain_http_off_loopback(home):
    with pytest.raises(ValueError, match="never sent over plain HTTP"):
        aurum.connect("agent.invalid:7420", token="secret")
    keep_session(home, "http://agent.invalid:7420", "secret")
    assert aurum.connect("agent.invalid:7420")._transport._identify() == ("http://agent.invalid:7420", "")


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_no_redirect_is_followed(serve, home, status):
    elsewhere, sent = serve(EMPTY)
    address, _ = serve("", status, Location=elsewhere + "/v1/tables")
    with pytest.raises(aurum.AurumError, match=f"status {status}, and not as an Aurum agent"):
        aurum.connect(address, token="secret").tables()
    assert not sent


def test_loopback_passes_no_proxy(serve, home, monkeypatch):
    proxy, sent_to_proxy = serve(EMPTY)
    address, sent = serve(EMPTY)
    monkeypatch.setenv("http_proxy", proxy)
    monkeypatch.setenv("no_proxy", "")
    aurum.connect(address, token="secret").tables()
    assert (sent, sent_to_proxy) == (["Bearer secret"], [])


@pytest.mark.parametrize("settings", [{"address": "ftp://u:secret@h"}, {"address": "http://u:secret"}, {"token": "a\nsecret"}])
def test_bad_settings_are_not_quoted(home, settings):
    with pytest.raises(ValueError, match=r"address must look like|a token has only") as failure:
        aurum.connect(**settings)
    assert "secret" not in str(failure.value)
