//! Builds and runs kernels for a test or a campaign, which starts it.

fn main() -> std::io::Result<()> {
    spirvpasses_testkit::serve()
}
