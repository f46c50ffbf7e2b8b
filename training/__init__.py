"""Training the camera's networks on drawn cards. `make weights` runs it.

    symbols -> faces -> scenes (with scenery) -> loop (with models) -> launcher/camera/weights

No photograph is used. This is not installed with Launcher, which never needs PyTorch.
"""
