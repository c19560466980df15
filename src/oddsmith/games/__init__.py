"""The games. They know no method."""
