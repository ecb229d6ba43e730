"""Swaps our routes for the baseline's. All other settings stay, the middleware included."""

from config.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.speed.bare_view"
