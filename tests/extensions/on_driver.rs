//! Runs extensions, and what stands in for them, on the driver.
