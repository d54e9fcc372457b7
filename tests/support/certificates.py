"""A company's own CA, which this PC does not know."""

import ssl

import trustme


def company_tls(ca_file):
    """For a server on localhost. Wine can't check an address, and lets a chain pass if its root is left out."""
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    issued = authority.issue_cert("localhost")
    issued.private_key_and_cert_chain_pem = trustme.Blob(
        issued.private_key_and_cert_chain_pem.bytes() + authority.cert_pem.bytes()
    )
    issued.configure_cert(tls)
    authority.cert_pem.write_to_path(ca_file)
    return tls
