"""The session that joins the eye to the referee, the page, and the command line."""
