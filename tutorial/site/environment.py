"""What the settings learn from the machine: its folders, its secret key and its addresses."""

import ipaddress
import os
import secrets
import zlib
from pathlib import Path

import ifaddr
import platformdirs
from django.core.exceptions import ImproperlyConfigured

LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"]


def data_dir() -> Path:
    chosen = os.environ.get("MIDTURN_DATA_DIR")
    folder = Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("midturn")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def whole_number(variable: str, default: int, least: int = 1) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal() or not least <= int(text) <= 1_000_000:
        raise ImproperlyConfigured(f"{variable} needs a whole number from {least} to a million, like {default}")
    return int(text)


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one whole key.
        draft = folder / f"secret-key.{os.getpid()}"
        try:
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(48))
            os.link(draft, path)
        except FileExistsError:
            pass
        finally:
            draft.unlink(missing_ok=True)
    return path.read_text().strip()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def network_names(bound_host: str) -> list[str]:
    """How other devices reach a server bound to this host, likeliest first, spelled as in a URL."""
    if is_loopback(bound_host):
        return []
    if bound_host not in ("0.0.0.0", "::"):
        return [_in_url(bound_host)]
    addresses = (
        (adapter.nice_name.lower(), ipaddress.IPv4Address(address.ip))
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if address.is_IPv4
    )
    # Container bridges and VPN tunnels have addresses too, but no phone in the room is on them.
    virtual = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "tailscale", "hyper-v")
    ranked = sorted(addresses, key=lambda found: (found[0].startswith(virtual), found[1].is_link_local))
    return [str(address) for _, address in ranked if not address.is_loopback]


def local_name(bound_host: str) -> str:
    """How this machine reaches a server bound to this host, spelled as in a URL."""
    return _in_url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound_host, bound_host))


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def fingerprint(folder: Path) -> str:
    """A short tag that changes with the content of any file in the folder."""
    checksum = 0
    for path in sorted(folder.rglob("*.*")):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"
