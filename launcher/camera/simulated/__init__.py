"""A simulated pile under a camera, drawn with the project's own card art."""
