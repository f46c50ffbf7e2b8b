from tests.support.pi import pi  # noqa: F401
from tests.support.system import system  # noqa: F401
