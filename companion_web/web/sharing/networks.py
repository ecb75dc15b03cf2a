"""Lists this computer's addresses from its network interfaces, without sending a packet."""

import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address

import ifaddr

from rules.errors import BadInput

_VIRTUAL_ADAPTER_PATTERN = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|br-|bridge\d|veth|vir|vm|vbox|docker)"
    r"|vpn|virtual|vmware|tunnel|wintun|wireguard|tailscale|zerotier|nordlynx|anyconnect",
    re.IGNORECASE,
)
"""Matches the adapter names of VPNs, containers and virtual machines, which no phone can reach."""

_PROBE_ADDRESS = ("198.51.100.1", 9)
"""An address reserved for documentation, so only the default route leads to it."""


@dataclass(frozen=True)
class Network:
    address: str
    name: str

    private: bool
    """Whether the address is in a private range, and so may be chosen by default."""


def list_networks() -> list[Network]:
    """Return the networks, preferring a physical adapter, then the default route, then 192.168."""
    networks = _enumerate_networks()
    default = find_default_route_address() if sum(network.private for network in networks) > 1 else None

    def rank_network(it: Network) -> tuple[bool, ...]:
        # A VPN often holds the default route, so its name counts for more.
        virtual = bool(_VIRTUAL_ADAPTER_PATTERN.search(it.name))
        return not it.private, virtual, it.address != default, not it.address.startswith("192.168.")

    return sorted(networks, key=rank_network)


def find_default_route_address() -> str | None:
    """Return the local address of the default route, if any. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_PROBE_ADDRESS)
        return str(probe.getsockname()[0])
    return None


def choose_address(requested: str | None) -> str:
    networks = _enumerate_networks() if requested else list_networks()
    for network in networks:
        if (network.address == requested.strip()) if requested else network.private:
            return network.address
    listed = ", ".join(f"{network.address} ({network.name})" for network in list_networks())
    if requested:
        raise BadInput(f"That is not one of this computer's addresses. Choose from: {listed}.")
    raise BadInput(f"This computer is on no home network. Join the phone's Wi-Fi, or give --share-on one of: {listed}.")


def _enumerate_networks() -> list[Network]:
    networks = []
    for adapter in ifaddr.get_adapters():
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not address.is_link_local:
                name = "this computer only" if address.is_loopback else adapter.nice_name
                networks.append(Network(str(address), name, address.is_private and not address.is_loopback))
    return sorted(networks, key=lambda network: network.address)
