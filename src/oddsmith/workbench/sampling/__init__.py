"""Playing rounds in chunks: their sizes, where they run, and how they are added up and kept."""
