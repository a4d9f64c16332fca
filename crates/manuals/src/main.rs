//! `write-manuals SHARE`: writes each tool's man page and completions where an installation's `share` has them.
//!
//! clap's generators cannot spell LLVM's long flags with one dash.

mod completions;
mod man;

use std::io;
use std::path::PathBuf;

fn main() -> io::Result<()> {
    let share =
        PathBuf::from(std::env::args_os().nth(1).ok_or(io::Error::other("usage: write-manuals SHARE"))?);
    for tool in cli::tools::ALL {
        let name = tool.name;
        for (folder, file, text) in [
            ("man/man1", format!("{name}.1"), man::page(tool)),
            ("bash-completion/completions", name.into(), completions::bash(tool)),
            ("zsh/site-functions", format!("_{name}"), completions::zsh(tool)),
            ("fish/vendor_completions.d", format!("{name}.fish"), completions::fish(tool)),
        ] {
            std::fs::create_dir_all(share.join(folder))?;
            std::fs::write(share.join(folder).join(file), text)?;
        }
    }
    Ok(())
}
