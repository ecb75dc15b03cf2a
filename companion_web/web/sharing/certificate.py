"""A self-signed certificate for each address. It is stored, so that a phone warns about it only once."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from rules.errors import BadInput
from rules.files import replace_atomically

_DAY = timedelta(days=1)
_VALIDITY_PERIOD = 365 * _DAY


def ensure_certificate(address: str, directory: Path) -> Path:
    """Return the PEM file in `directory` with the key and certificate for `address`, renewed if corrupt or expiring."""
    path = directory / f"{address}.pem"
    with suppress(OSError, ValueError):
        serialization.load_pem_private_key(pem := path.read_bytes(), None)
        if x509.load_pem_x509_certificate(pem).not_valid_after_utc > datetime.now(UTC) + _DAY:
            return path
    try:
        directory.mkdir(exist_ok=True)
        with replace_atomically(path) as temporary_path:
            temporary_path.touch(0o600)
            temporary_path.write_bytes(_generate_pem(address))
    except OSError as error:
        advice = "Free some disk space, or choose a folder with --data."
        raise BadInput(f"The certificate cannot be kept in {directory}: {error.strerror}. {advice}") from None
    return path


def _generate_pem(address: str) -> bytes:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Pyramid Companion")])
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), now - _DAY, now + _VALIDITY_PERIOD
        )
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(IPv4Address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
