import pytest

from model import ASSEMBLY, CLIP, TURNTABLE, Model, build


@pytest.fixture(scope="session")
def model(tmp_path_factory: pytest.TempPathFactory) -> Model:
    return build(TURNTABLE, tmp_path_factory.mktemp("turntable"))


@pytest.fixture(scope="session")
def clip(tmp_path_factory: pytest.TempPathFactory) -> Model:
    return build(CLIP, tmp_path_factory.mktemp("clip"))


@pytest.fixture(scope="session")
def assembly(tmp_path_factory: pytest.TempPathFactory) -> Model:
    return build(ASSEMBLY, tmp_path_factory.mktemp("assembly"))
