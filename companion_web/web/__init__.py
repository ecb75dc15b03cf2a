"""The HTTP layer: the app, its routes and commands, the server, and sharing with phones."""
