//! Lists the files in `src/words/languages`, so that a new language is one new file.

use std::io;
use std::path::Path;

const FOLDER: &str = "src/words/languages";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut codes = Vec::new();
    for entry in std::fs::read_dir(FOLDER)? {
        let name = entry?.file_name();
        if let Some(code) = name.to_string_lossy().strip_suffix(".ftl") {
            codes.push(code.to_owned());
        }
    }
    codes.sort();

    let mut source = format!("static ALL: [Language; {}] = [\n", codes.len());
    for code in codes {
        let file = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{FOLDER}/{code}.ftl\")");
        source += &format!("    Language::new({code:?}, include_str!({file})),\n");
    }
    source += "];\n";
    let out = std::env::var_os("OUT_DIR").ok_or(io::Error::other("cargo sets OUT_DIR"))?;
    std::fs::write(Path::new(&out).join("languages.rs"), source)
}
