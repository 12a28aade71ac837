fn main() -> std::process::ExitCode {
    mazejudge::sandbox::serve_if_asked();
    mazejudge::cli::main()
}
