"""An exact oracle for testing floating-point code."""
