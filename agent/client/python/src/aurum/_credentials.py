"""Where aurumctl and aurumd leave secrets for this user. The Go client reads the same files."""

import ipaddress
import os
import sys
from pathlib import Path
from urllib.parse import quote_plus


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def kept_session(address: str) -> str:
    """Return the secret that `aurumctl login` kept for exactly this address, or the empty text."""
    folder = _user_folder("APPDATA", "Library/Application Support", "XDG_CONFIG_HOME", ".config")
    return _read(folder / "aurum" / "sessions" / quote_plus(address))


def local_token(host: str, port: int | None) -> tuple[str, str]:
    """Return the token of this user's own agent, and the only host that may be sent it.

    The name localhost stands for two addresses, and another user may listen on the other one.
    """
    folder = _user_folder("LOCALAPPDATA", "Library/Caches", "XDG_CACHE_HOME", ".cache") / "aurum" / "local"
    for candidate in ("127.0.0.1", "::1") if host == "localhost" else (host,):
        if is_loopback(candidate) and (token := _read(folder / f"{candidate.replace(':', '_')}-{port}.token")):
            return token, candidate
    return "", host


def _user_folder(windows_variable: str, macos: str, unix_variable: str, unix: str) -> Path:
    home = Path(os.path.expanduser("~"))
    if sys.platform == "win32":
        return Path(os.environ.get(windows_variable) or home)
    if sys.platform == "darwin":
        return home / macos
    return Path(os.environ.get(unix_variable) or home / unix)


def _read(path: Path) -> str:
    try:
        return path.read_text("ascii").strip()
    except (OSError, ValueError):
        return ""  # without it the agent says how to sign in
