from tests.support.pi import no_pigpiod, pi, pigpiod  # noqa: F401
