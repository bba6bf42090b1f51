"""Players' words: typed moves and throws in, and news out."""
