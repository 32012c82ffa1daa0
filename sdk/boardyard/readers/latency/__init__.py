"""Readers of latency tools. Each gives the trace `latency`, in seconds."""
