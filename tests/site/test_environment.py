import ifaddr
import pytest

from tutorial.site import environment


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_a_loopback_server_has_no_network_name(host):
    assert environment.network_names(host) == []


def test_the_room_gets_the_wifi_address_before_a_container_bridge(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.0.2.7"}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in found.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert environment.network_names("0.0.0.0") == ["192.0.2.7", "172.17.0.1"]


def test_the_static_tag_follows_the_content(tmp_path):
    (tmp_path / "a.css").write_text("one")
    before = environment.fingerprint(tmp_path)
    (tmp_path / "a.css").write_text("two")
    assert environment.fingerprint(tmp_path) != before
