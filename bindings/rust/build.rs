//! Builds the library from the checkout that holds this crate, and links it as pkg-config says.
//!
//! `SPILLWAY_INSTALLED=1` links the copy that pkg-config already finds instead.
//! `SPILLWAY_CMAKE_FLAGS` adds arguments for CMake, such as `-DSPILLWAY_CUDA=OFF`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

fn read_variable(name: &str) -> String {
    println!("cargo:rerun-if-env-changed={name}");
    env::var(name).unwrap_or_default()
}

fn run_command(command: &mut Command) -> String {
    let output = match command.output() {
        Ok(output) if output.status.success() => {
            return String::from_utf8_lossy(&output.stdout).into_owned()
        }
        Ok(output) => String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
        Err(error) => error.to_string(),
    };
    panic!(
        "{command:?} failed: {output}\nspillway needs GCC 16, CMake 4.4 and, on Debian: \
         apt-get install g++ make pkg-config libabsl-dev libhwy-dev libtbb-dev \
         libgmp-dev nlohmann-json3-dev"
    );
}

/// Returns the directory of the pkg-config files.
fn build_library() -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let inputs = "CMakeLists.txt api bindings/c cmake ethereum fallback field gpu include lde stark util zkvm";
    for input in inputs.split(' ') {
        println!("cargo:rerun-if-changed={}", source.join(input).display());
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let directory = out.join("build");
    run_command(
        Command::new("cmake")
            .args([Path::new("-S"), &source, Path::new("-B"), &directory])
            .arg(format!("-DCMAKE_INSTALL_PREFIX={}", out.display()))
            .arg(format!("-DSPILLWAY_PROVER={}", cfg!(feature = "prover")))
            .arg(format!("-DSPILLWAY_ZKVM={}", cfg!(feature = "zkvm")))
            .arg(format!(
                "-DSPILLWAY_ETHEREUM={}",
                cfg!(feature = "ethereum")
            ))
            .args(["-DSPILLWAY_DEVELOP=OFF", "-DCMAKE_INSTALL_LIBDIR=lib"])
            .arg("-DCMAKE_BUILD_TYPE=Release") // an unoptimized prover is too slow to use
            .args(read_variable("SPILLWAY_CMAKE_FLAGS").split_whitespace()),
    );
    run_command(
        Command::new("cmake")
            .args([Path::new("--build"), &directory])
            .args(["--target", "install", "--parallel"])
            .arg(env::var("NUM_JOBS").expect("Cargo sets NUM_JOBS")),
    );
    out.join("lib/pkgconfig")
}

fn main() {
    let mut search_path = read_variable("PKG_CONFIG_PATH");
    if read_variable("SPILLWAY_INSTALLED") != "1" {
        search_path = format!("{}:{search_path}", build_library().display());
    }
    // The structs in ffi.rs are those of this version alone.
    let name = if cfg!(feature = "ethereum") {
        "spillway-ethereum"
    } else if cfg!(feature = "zkvm") {
        "spillway-zkvm"
    } else if cfg!(feature = "prover") {
        "spillway"
    } else {
        "spillway-verifier"
    };
    let package = format!("{name} = {}", env!("CARGO_PKG_VERSION"));
    let flags = run_command(
        Command::new("pkg-config")
            .env("PKG_CONFIG_PATH", search_path)
            .args(["--libs", &package]),
    );
    for flag in flags.replace("\\ ", "\0").split_whitespace() {
        if let Some(directory) = flag.strip_prefix("-L") {
            let directory = directory.replace('\0', " ");
            println!("cargo:rustc-link-search=native={directory}");
        } else if let Some(library) = flag.strip_prefix("-l") {
            println!("cargo:rustc-link-lib={library}");
        }
    }
}
