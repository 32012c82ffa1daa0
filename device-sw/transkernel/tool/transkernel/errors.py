"""What the tool tells its user in one line, without a traceback."""


class TranskernelError(Exception):
    """Bad input, or a build that failed. The message says what to do."""
