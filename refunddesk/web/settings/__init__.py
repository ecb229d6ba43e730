"""Holds the admin's pages, one module for each entry of the settings' menu."""
