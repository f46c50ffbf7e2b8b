from tests.support.pi import no_pigpiod, pi, pigpiod  # noqa: F401
from tests.support.system import system  # noqa: F401
