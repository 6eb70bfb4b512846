fn main() {
    std::process::exit(gbakmeter::cli::main());
}
