"""Real hardware: choosing a pin library or the Arduino, and building a rig on it."""
