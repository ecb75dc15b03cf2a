"""Trains the networks that read cards and dominoes."""
