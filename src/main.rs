fn main() -> std::process::ExitCode {
    mazejudge::serve_if_asked();
    mazejudge::main()
}
