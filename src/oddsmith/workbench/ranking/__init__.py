"""What `compare` ranks players by."""
