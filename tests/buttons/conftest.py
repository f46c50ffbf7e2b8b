import pytest

from tests.support.family import Family


@pytest.fixture
def sit_down(make_table):
    """A table, after these commands, and a family round it."""

    def sit_down(*lines, config="", **more):
        table = make_table(config, **more)
        table.run("status", *lines)
        table.wait(1)
        return table, Family(table.app)

    return sit_down
