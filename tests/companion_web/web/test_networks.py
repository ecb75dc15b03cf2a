import ifaddr
import pytest

from companion_web.web.sharing import networks

HOME = ("Intel(R) Wi-Fi 6 AX201 160MHz", "10.0.0.7")


@pytest.mark.parametrize(
    ("other", "default"),
    [
        (("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"), "10.0.0.7"),
        (("Ethernet 3", "192.168.56.1"), "10.0.0.7"),
        (("vboxnet0", "192.168.56.1"), None),
        (("utun4", "192.168.200.2"), "192.168.200.2"),
        (("WireGuard Tunnel", "10.0.0.2"), "10.0.0.2"),
        (("docker0", "172.17.0.1"), None),
    ],
)
def test_the_phone_s_network_comes_first_and_the_other_is_offered(monkeypatch, other, default):
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in (other, HOME)]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(networks, "find_default_route_address", lambda: default)
    assert networks.choose_address(None) == HOME[1]
    assert [network.address for network in networks.list_networks()] == [HOME[1], other[1]]


def test_the_system_says_which_address_a_route_leaves_from(monkeypatch):
    monkeypatch.setattr(networks, "_PROBE_ADDRESS", ("127.0.0.1", 9))
    assert networks.find_default_route_address() == "127.0.0.1"
