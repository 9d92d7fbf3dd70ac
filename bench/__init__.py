"""Benchmarks that run Propter beside its peers and check every answer."""
