//! The command line.

use std::path::PathBuf;

use crate::checks::Stage;

xflags::xflags! {
    /// Builds, shows, tests and ships Fluid FX.
    cmd xtask {
        /// Builds the library and completes addons/fluid_fx.
        cmd build {
            /// Builds without optimisation, which is quicker.
            optional --debug
        }
        /// Builds and opens the sample game. Without a display, saves frames of a scripted run.
        cmd demo {
            /// Builds without optimisation, which is quicker.
            optional --debug
        }
        /// Measures what effects cost in a release build, as a table and as target/bench.json.
        cmd bench {
            /// Runs only the cases whose name contains this.
            optional filter: String
            /// The frames of each measurement; 600 by default.
            optional --frames count: u32
        }
        /// Writes docs/reference.md from the F1 help.
        cmd docs {
            /// Uses the library that is already in the add-on.
            optional --no-build
        }
        /// Records additions to the public API in tests/compatibility/api.txt.
        cmd api {
            /// Also records changes that break users' projects.
            optional --allow-breaks
            /// Uses the library that is already in the add-on.
            optional --no-build
        }
        /// Builds the add-on and installs or updates it in a Godot project.
        cmd install {
            /// The folder that holds the game's project.godot.
            required project_dir: PathBuf
            /// Also installs the examples, in addons/fluid_fx/examples.
            optional --examples
            /// Builds without optimisation, which is quicker.
            optional --debug
            /// Uses the libraries that are already in the add-on.
            optional --no-build
        }
        /// Builds the add-on and writes dist/fluid_fx-VERSION.zip.
        cmd package {
            /// Builds for Linux, Windows, macOS and Android, and checks each library. It runs on Linux.
            optional --all-platforms
            /// Builds without optimisation, which is quicker.
            optional --debug
            /// Uses the libraries that are already in the add-on.
            optional --no-build
        }
        /// Runs every check.
        cmd test {
            /// Runs only the Godot tests whose `file::test`, and the Rust tests whose name, contains this.
            optional filter: String
            /// Runs only this stage: lint, rust, godot or standalone.
            repeated --only stage: Stage
            /// Uses the library that is already in the add-on.
            optional --no-build
            /// Runs the Godot tests in this Godot, export template or script, which need not be able to import.
            optional --player program: PathBuf
            /// Adds the long runs, and exports with the optimised library.
            optional --long
        }
    }
}
