"""The child process that writes a new certificate, so that the daemon never loads the library."""

import sys
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from launcher.appliance.address import local_name
from launcher.files import replace_file
from launcher.platforms import system


def self_signed() -> bytes:
    """A new key, and its certificate for this computer's name and addresses, in PEM format."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Launcher")])
    names = [x509.DNSName(name) for name in ("localhost", local_name()) if name.isascii()]
    addresses = [x509.IPAddress(ip_address(ip)) for ip in ("127.0.0.1", *system.local_addresses())]
    yesterday = datetime.now(UTC) - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(yesterday)
        .not_valid_after(yesterday + timedelta(days=825))
        .add_extension(x509.SubjectAlternativeName([*names, *addresses]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        # A phone that trusts this certificate must not trust its key for any other site.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(pem)


if __name__ == "__main__":
    try:
        replace_file(Path(sys.argv[1]), self_signed(), secret=True)
    except ImportError:
        sys.exit("the library `cryptography` is missing, so install the camera's extra again")
    except OSError as error:
        sys.exit(f"{sys.argv[1]} cannot be written ({error.strerror})")
