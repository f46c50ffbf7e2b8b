from tests.support.server import make_server, server  # noqa: F401
