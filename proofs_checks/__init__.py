"""The statements of both papers as executable claims."""
