"""Bray under faults, in real processes: python -m benchmarks.faults"""
