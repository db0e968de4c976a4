fn main() -> std::process::ExitCode {
    reqmatrix::cli::main()
}
