"""Rules and players in, a game in progress out."""
