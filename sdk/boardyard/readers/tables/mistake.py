"""A refusal from code that does not know the file's name."""


class TableError(Exception):
    def __init__(self, message: str, line: int | None = None) -> None:
        """Without a line, the mistake is in the header."""
        super().__init__(message)
        self.line = line
