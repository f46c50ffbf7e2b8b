"""Pictures as arrays: loading them at a size that is quick to work on."""

import warnings
from io import BytesIO
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from launcher.camera import CameraError

cv2.setNumThreads(1)

Picture = NDArray[Any]
"""An array of rows and columns, with a byte each for blue, green and red."""
Plane = NDArray[Any]
"""An array with one number for each pixel."""

WORKING_SIDE_PX = 640
LEAST_SIDE_PX = 48
MOST_FILE_BYTES = 32 * 2**20
MOST_JPEG_PIXELS = 64_000_000  # A JPEG may be larger, as it is shrunk while it is decoded.
MOST_PIXELS = 13_000_000
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp")
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP")
_BEHIND_TRANSPARENCY = (64, 64, 64, 255)


def load_picture(path: Path, side_px: int = WORKING_SIDE_PX) -> Picture:
    return decode_picture(read_file(path, MOST_FILE_BYTES), str(path), side_px)


def read_file(path: Path, most_bytes: int) -> bytes:
    require_file(path)
    if path.stat().st_size > most_bytes:
        raise CameraError(f"{path} is larger than the limit of {most_bytes // 2**20} MiB")
    return path.read_bytes()


def require_file(path: Path) -> None:
    """Refuse anything but a regular file, since a pipe or a device could block for ever."""
    if not path.is_file():
        raise CameraError(f"{path} {'is not a file' if path.exists() else 'does not exist'}")


def name_for_opencv(path: Path) -> str:
    """The path as text. It must be UTF-8, or OpenCV crashes the whole process."""
    name = str(path.resolve())
    try:
        name.encode()
    except UnicodeEncodeError:
        raise CameraError(f"The path of {name!a} is not UTF-8: rename it") from None
    return name


def decode_picture(data: bytes, name: str, side_px: int = WORKING_SIDE_PX) -> Picture:
    """Decode a picture, and make it upright, opaque, and no longer than `side_px`."""
    try:
        # Pillow warns of odd EXIF data, and of sizes that are refused here anyway.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(data), formats=_FORMATS)
            is_jpeg = image.format in ("JPEG", "MPO")
            check_size(*image.size, name, MOST_JPEG_PIXELS if is_jpeg else MOST_PIXELS)
            shrink = max(1, max(image.size) / side_px)
            image.draft("RGB", (int(image.width / shrink) or 1, int(image.height / shrink) or 1))
            opaque = _opaque(_upright(image))
            return at_working_size(cv2.cvtColor(np.asarray(opaque), cv2.COLOR_RGB2BGR), side_px)
    except Image.DecompressionBombError:
        raise CameraError(f"{name} has far more pixels than the limit") from None
    except UnidentifiedImageError:
        raise CameraError(f"{name} is not a JPEG, PNG, WebP or BMP picture") from None
    except (OSError, ValueError, SyntaxError):
        raise CameraError(f"{name} is damaged or cut short") from None


def check_size(width: int, height: int, name: str, most_pixels: int) -> None:
    size = f"{name} is {width} x {height} pixels"
    if width * height > most_pixels:
        raise CameraError(f"{size}: the limit is {most_pixels // 10**6} megapixels")
    if min(width, height) * min(1, WORKING_SIDE_PX / max(width, height, 1)) < LEAST_SIDE_PX:
        raise CameraError(f"{size}, which is too small or narrow to show a card")


def _upright(image: Image.Image) -> Image.Image:
    is_turned = image.getexif().get(ExifTags.Base.Orientation, 1) != 1
    return (ImageOps.exif_transpose(image) if is_turned else None) or image


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # This is 16-bit grey, which `convert` would clip.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("RGBA", "LA", "PA") or "transparency" in image.info:
        behind = Image.new("RGBA", image.size, _BEHIND_TRANSPARENCY)
        image = Image.alpha_composite(behind, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def at_working_size(picture: Picture, side_px: int = WORKING_SIDE_PX) -> Picture:
    scale = side_px / max(picture.shape[:2])
    return scaled(picture, scale) if scale < 1 else picture


def scaled(picture: Picture, scale: float) -> Picture:
    """The picture resized smoothly. Halving first is much faster than one smooth resize."""
    while scale <= 0.6 and min(picture.shape[:2]) > 1:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        scale *= 2
    return cv2.resize(picture, None, fx=scale, fy=scale)


def encode_jpeg(picture: Picture, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
