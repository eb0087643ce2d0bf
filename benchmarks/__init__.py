"""Speed measurements. They are no part of the tests, since timings depend on the machine."""
