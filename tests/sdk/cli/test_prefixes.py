import pytest

from boardyard.cli.figures import with_prefix


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (0.0019321, "J", "1.932 mJ"),
        (0.99996, "W", "1.000 W"),
        (-2.5e-6, "A", "-2.500 µA"),
        (5400.0, "s", "5,400 s"),
        (512.0, "B", "512 B"),
        (1234567.0, "B/s", "1.235 MB/s"),
        (1234567.0, "frames", "1,234,567 frames"),
        (0.25, "", "0.2500"),
        (0.0, "J", "0 J"),
        (1e300, "J", "1.000e+288 TJ"),
        (5e-324, "", "4.941e-324"),
        (None, "J", "–"),
    ],
)
def test_figures(value, unit, text):
    assert with_prefix(value, unit) == text
