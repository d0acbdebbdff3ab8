"""Tests that need more than Debian's packages: Maven Central, conda-forge, a browser or root."""
