"""What the commands return: results that can be drawn, reported and saved."""
