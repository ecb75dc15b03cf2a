"""Cards and dominoes, drawn flat and laid on a table. They need no ray tracer, so a picture takes milliseconds."""
