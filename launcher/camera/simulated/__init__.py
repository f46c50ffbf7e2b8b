"""A pile under a camera, drawn from the project's own card art."""
