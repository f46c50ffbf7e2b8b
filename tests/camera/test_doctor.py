"""What `launcher doctor` says of the camera's picture."""

import cv2
import pytest

from launcher.admin.doctor import extras
from launcher.camera.setup_requests import SetupRequests
from launcher.camera.simulated.drawing import Pose, bare_table, card_art, paint_card
from tests.support.camera import card


@pytest.fixture
def check(mocker):
    """A function that returns the doctor's finding on a camera that sees `picture`."""

    def check(picture, health="idle", detail=None):
        vision = mocker.Mock(picture=picture, health=health, detail=detail, teacher=None)
        daemon = mocker.patch.object(extras, "Daemon").return_value
        daemon.get.return_value = SetupRequests(vision).answer("view", {})
        return next(extras.check_camera(mocker.Mock(), is_installed=True))

    return check


def one_card(scale=1.0):
    picture = bare_table()
    paint_card(picture, card_art(card("red 5")), Pose(320, 240, 10, scale))
    return picture


def test_only_a_good_view_of_a_card_is_called_fine(check):
    assert check(one_card()).status == "ok"
    assert check(bare_table()).status == "skip"
    blurred, far = check(cv2.GaussianBlur(one_card(), (0, 0), 4)), check(one_card(0.38))
    assert (blurred.status, far.status) == ("warn", "warn")
    assert "focus the lens" in blurred.fix
    assert "bring the camera nearer" in far.fix


def test_a_wrong_password_is_not_blamed_on_the_cable(check):
    found = check(None, "bad-stream", "The stream refuses the password")
    assert found.detail == "its stream cannot be used (The stream refuses the password)"
    assert found.fix == "check camera.source in the settings"
