"""The player `master`: a search guided by `strong`'s network. `search` is the place to start reading."""
