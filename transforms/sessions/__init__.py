"""Rewrites of Sessions and their settings, for the back ends that remove them."""
