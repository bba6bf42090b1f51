"""The choice of address. The interfaces are made up, and only loopback is ever listened on."""

import socket
from contextlib import closing

import ifaddr
import pytest

from dicelang.dsl import DicelangError
from dicelang.repl.web import address


@pytest.fixture
def interfaces(monkeypatch):
    def have(**addresses):
        adapters = [
            ifaddr.Adapter(name, name, [ifaddr.IP(each, 24, name) for each in (ip, ("::1", 0, 0))])
            for name, ip in addresses.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
        monkeypatch.setattr(socket, "socket", None)  # so nothing can be sent

    return have


def test_the_link_has_the_address_on_the_home_network(interfaces):
    interfaces(lo="127.0.0.1", docker0="172.17.0.1", tun0="192.168.9.1", wlan0="10.0.0.7")
    assert address.origin_of(address.EVERYWHERE, 80) == "http://10.0.0.7:80"
    said = address.reach(address.EVERYWHERE)
    assert "local network" in said and "plain HTTP" in said and "192.168.9.1" in said
    assert "internet" not in said


def test_a_machine_on_no_network_says_so(interfaces):
    interfaces(lo="127.0.0.1", eth0="169.254.3.3")
    assert address.origin_of(address.EVERYWHERE, 80) == "http://127.0.0.1:80"
    assert "no network" in address.reach(address.EVERYWHERE)


def test_a_public_address_comes_last_and_with_a_warning(interfaces):
    interfaces(eth0="93.184.216.34", eth1="172.20.1.2")
    assert address.origin_of(address.EVERYWHERE, 80) == "http://172.20.1.2:80"
    assert "93.184.216.34 can be reached from the internet" in address.reach(address.EVERYWHERE)


def test_a_port_in_use_is_refused_unless_none_was_asked_for(monkeypatch):
    with closing(address.listen("127.0.0.1", 0)) as first:
        port = first.getsockname()[1]
        with pytest.raises(DicelangError, match=f"port {port} is in use"):
            address.listen("127.0.0.1", port)
        monkeypatch.setattr(address, "USUAL_PORT", port)
        with closing(address.listen("127.0.0.1", None)) as second:
            assert second.getsockname()[1] != port
        with pytest.raises(DicelangError, match="in use"):  # a resumed table's link would break
            address.listen("127.0.0.1", None, before=port)
    with closing(address.listen("127.0.0.1", 0, before=port)) as again:
        assert again.getsockname()[1] == port
