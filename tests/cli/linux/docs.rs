/// Runs the `console` examples. `TRYCMD=overwrite` brings their output up to date.
#[test]
fn the_examples_in_the_docs_hold() {
    trycmd::TestCases::new()
        .env("TZ", "UTC")
        .env("GBAKMETER_LANG", "en")
        .case("README.md")
        .case("docs/*.md");
}
